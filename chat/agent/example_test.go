package agent_test

import (
	"context"
	"fmt"
	"log"

	"charm.land/fantasy"
	"charm.land/fantasy/providers/openaicompat"

	"agentik/chat/agent"
	"agentik/internal/mockmodel"
)

// modelAt is a model behind any server that speaks Chat Completions.
func modelAt(url string) agent.Model {
	return agent.Model{Name: "mock", Connect: func(ctx context.Context) (fantasy.LanguageModel, error) {
		provider, err := openaicompat.New(openaicompat.WithBaseURL(url), openaicompat.WithAPIKey(mockmodel.Key))
		if err != nil {
			return nil, err
		}
		return provider.LanguageModel(ctx, "mock")
	}}
}

func run(config agent.Config, prompt string) {
	a, err := agent.New(config)
	if err == nil {
		_, err = a.Prompt(context.Background(), agent.Say(prompt))
	}
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	server := mockmodel.Start(mockmodel.Reply{Text: "It is a shop."})
	defer server.Close()
	run(agent.Config{Model: modelAt(server.URL), OnEvent: func(event agent.Event) {
		if delta, is := event.(agent.TextDelta); is {
			fmt.Print(delta.Text)
		}
	}}, "What is this project?")
	// Output: It is a shop.
}

func ExampleNewTool() {
	server := mockmodel.Start(mockmodel.Use("deploy", `{"target":"staging"}`), mockmodel.Use("deploy", `{"target":"production"}`))
	defer server.Close()
	type arguments struct {
		Target string `json:"target" description:"staging or production"`
	}
	deploy := agent.NewTool("deploy", "Deploy the project.", func(_ context.Context, args arguments, ask agent.Ask) (string, error) {
		if err := ask(agent.Request{Title: "Deploy to " + args.Target}); err != nil {
			return "", err
		}
		return "deployed to " + args.Target, nil
	})
	run(agent.Config{
		Model: modelAt(server.URL), Tools: []agent.Tool{deploy},
		Approve: func(_ context.Context, request agent.Request) (bool, error) {
			return request.Title == "Deploy to staging", nil
		},
		OnEvent: func(event agent.Event) {
			if ended, is := event.(agent.ToolEnded); is {
				fmt.Println(ended.Result.Output)
			}
		},
	}, "Ship it.")
	// Output:
	// deployed to staging
	// refused by the user
}

func ExampleHooks() {
	server := mockmodel.Start(mockmodel.Use("memory", `{}`), mockmodel.Reply{Text: "I think it works."})
	defer server.Close()
	run(agent.Config{Model: modelAt(server.URL), Tools: []agent.Tool{new(agent.Memory).Tool()}, Hooks: agent.Hooks{
		BeforeTool: func(_ context.Context, call agent.Block) error { return fmt.Errorf("no %s today", call.Name) },
		AfterTool: func(_ context.Context, _ agent.Block, result agent.Result) agent.Result {
			fmt.Println(result.Output)
			return result
		},
		AtStop: func(_ context.Context, last agent.Message) []agent.Message {
			if fmt.Println(last.Text()); last.Text() != "done" {
				return []agent.Message{agent.Say("Make sure.")}
			}
			return nil
		},
	}}, "Fix it.")
	// Output:
	// no memory today
	// I think it works.
	// done
}

type sliceStore struct{ entries []agent.Entry }

func (s *sliceStore) Load() ([]agent.Entry, error) { return s.entries, nil }

func (s *sliceStore) Append(entry agent.Entry) error {
	s.entries = append(s.entries, entry)
	return nil
}

func ExampleStore() {
	server := mockmodel.Start(mockmodel.Reply{Text: "Hello."}, mockmodel.Reply{Text: "Hello again."})
	defer server.Close()
	store := new(sliceStore)
	for range 2 {
		run(agent.Config{Model: modelAt(server.URL), Store: store}, "Hi.")
	}
	for _, entry := range agent.Branch(store.entries) {
		if entry.Message != nil {
			fmt.Printf("%s: %s\n", entry.Message.Role, entry.Message.Text())
		}
	}
	// Output:
	// user: Hi.
	// assistant: Hello.
	// user: Hi.
	// assistant: Hello again.
}
