package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"agentik/monitor/listing"
)

func searchCommand() *cobra.Command {
	const mostHits = 1_000_000
	var asJSON bool
	var limit int
	command := &cobra.Command{
		Use:   "search TEXT",
		Short: "Find text in the prompts, replies and titles of all history",
		Long: "Find text in the prompts, replies and titles of all history. It is taken literally, in any letter case.\n" +
			"Text that begins with a dash goes after --.",
		Args: cobra.MinimumNArgs(1),
		RunE: func(command *cobra.Command, words []string) error {
			if limit < 1 || limit > mostHits {
				return fmt.Errorf("--limit takes a number from 1 to %d, not %d", mostHits, limit)
			}
			past, _, err := openHistory()
			if err != nil {
				return err
			}
			out, messages := command.OutOrStdout(), command.ErrOrStderr()
			var erase func()
			past.Progress, erase = progressLine(messages)
			results, err := past.Search(command.Context(), strings.Join(words, " "), limit)
			erase()
			printWarnings(command, results.Warnings)
			switch {
			case err != nil:
				return err
			case asJSON:
				return printDocument(out, results)
			case len(results.Hits) == 0:
				fmt.Fprintln(messages, "No prompt, reply or title holds that text.")
			case results.More:
				defer fmt.Fprintf(messages, "These are the newest %d. --limit shows more.\n", limit)
			}
			return listing.Hits(out, results.Hits, isTerminal(out))
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	command.Flags().IntVar(&limit, "limit", 100, "how many hits to show, newest first")
	return command
}
