package main

import "github.com/spf13/cobra"

// completeFlag makes the shell offer choices for a flag, where it would offer files.
func completeFlag[Choice ~string](command *cobra.Command, flag string, choices []Choice) {
	offer := cobra.FixedCompletions(words(choices), cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc(flag, offer) // fails only for a flag that is not defined
}

func words[Word ~string](typed []Word) []string {
	var plain []string
	for _, word := range typed {
		plain = append(plain, string(word))
	}
	return plain
}
