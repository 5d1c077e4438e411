package demo

import (
	"context"
	"time"

	"agentik/monitor"
)

// beat is the time between two steps of the show.
const beat = 4 * time.Second

// Show is the scripted day that `agentik demo` plays.
type Show struct {
	monitor, website, billing, infra, checkout *Agent
}

// Show sets the opening scene. When it returns, a scan finds two agents at work (one with a
// subagent), a question with choices, a pending approval, a finished turn and a recent outcome.
func (s *Stage) Show() (*Show, error) {
	var show Show
	var docs *Agent
	cast := []struct {
		agent **Agent
		role  Role
	}{
		{&docs, Role{monitor.Claude, "docs", "Install guide"}},
		{&show.monitor, Role{monitor.Claude, "agentik", "Journal reader"}},
		{&show.website, Role{monitor.Codex, "website", "Release notes page"}},
		{&show.billing, Role{monitor.OMP, "billing", "Invoice rollout"}},
		{&show.infra, Role{monitor.Claude, "infra", "Orders migration"}},
		{&show.checkout, Role{monitor.OMP, "checkout", "Tax rounding"}},
	}
	for _, part := range cast {
		agent, err := s.Start(part.role)
		if err != nil {
			return nil, err
		}
		*part.agent = agent
	}

	docs.Prompt("Fix the broken links in the install guide")
	docs.Run("Checking the links", "lychee docs/install.md", "3 of 41 links are broken")
	docs.Finish("All three links now point to the current pages.")
	docs.Kill()

	show.checkout.Prompt("Why is the cart total off by a cent?")
	show.checkout.Think("Each line is rounded before the sum, so the errors add up.")
	show.checkout.Run("Searching for the rounding", "rg -n 'math.Round' cart/", "cart/total.go:18:\t\tsum += math.Round(line.Net * rate)")
	show.checkout.Call("Running the cart tests", "go test ./cart")
	show.checkout.FailedResult("--- FAIL: TestThreeItems\n    total_test.go:31: got 10.01, want 10.00\nFAIL")
	show.checkout.Run("Running the cart tests again", "go test ./cart", "ok  \tshop/cart\t0.021s")
	show.checkout.Finish(roundingReply)

	show.monitor.Prompt("Make the journal reader survive a rewrite in place")
	show.monitor.Say("I will read the tail logic first, then add a test that rewrites a journal.")
	show.monitor.Run("Reading the tail logic", "cat monitor/journal/tail.go", "package journal\n\n// Tail is a place in a journal.")
	show.monitor.Plan(2, monitorPlan...)
	helper := show.monitor.Delegate("Survey the callers", "List every caller of Tail.Read")
	helper.Call("Searching for callers", "rg -n 'tail.Read' --type go")
	show.monitor.Call("Running the monitor tests", "go test ./monitor/...")

	show.website.Prompt("Show the latest releases on the home page")
	show.website.Plan(0, "Fetch the release feed", "Render the list", "Check the layout on a phone")
	show.website.Call("Downloading", "curl -s localhost:8080/releases.json")

	show.billing.Prompt("Ship the new invoice layout")
	show.billing.Run("Building the service", "go build ./...", "")
	show.askRollout()

	show.infra.Prompt("Add the index on orders.created_at")
	show.infra.Run("Trying it on staging", "./migrate.sh --staging", "1 migration applied in 4.2 s")
	show.askMigration()

	for _, part := range cast {
		if err := (*part.agent).Err(); err != nil {
			return nil, err
		}
	}
	return &show, nil
}

func (show *Show) askRollout() {
	show.billing.Ask("Which rollout should I use?",
		monitor.Choice{Label: "Canary", Description: "5% of customers for a day"},
		monitor.Choice{Label: "Everyone", Description: "All customers at once"},
		monitor.Choice{Label: "Behind a flag", Description: "Off until you switch it on"})
}

func (show *Show) askMigration() {
	show.infra.AskPermission("Migrating production", "./migrate.sh --production")
}

var monitorPlan = []string{"Read the tail logic", "Notice a rewrite", "Run the monitor tests", "Update the docs"}

// Play goes on from the opening scene, round and round, until ctx ends.
func (show *Show) Play(ctx context.Context) {
	next := func(agent *Agent, output, intent, command string) func() {
		return func() {
			agent.Result(output)
			agent.Call(intent, command)
		}
	}
	steps := []func(){
		next(show.website, `[{"tag":"v1.4.0"},{"tag":"v1.3.2"}]`, "Writing the release list", "tee src/Releases.svelte"),
		next(show.monitor, "ok  \tagentik/monitor\t0.412s", "Searching the docs for the old rule", "rg -n rewrite docs"),
		next(show.billing, "Canary", "Deploying to the canary group", "./deploy.sh --canary"),
		func() {
			show.website.Result("")
			show.website.Plan(3, "Fetch the release feed", "Render the list", "Check the layout on a phone")
			show.website.Finish("The home page now lists the five latest releases.")
		},
		next(show.infra, "1 migration applied in 38 s", "Checking the query plan", "psql -f explain.sql"),
		next(show.monitor, "docs/monitor.md:31: a rewrite", "Planning the docs change", "cat docs/outline.md"),
		func() {
			show.billing.Result("Deployed to 5% of customers")
			show.askRollout()
		},
		func() {
			show.website.Prompt("Refresh the release list")
			show.website.Plan(0, "Fetch the release feed", "Render the list", "Check the layout on a phone")
			show.website.Call("Downloading", "curl -s localhost:8080/releases.json")
		},
		next(show.monitor, "# Outline", "Running the monitor tests", "go test ./monitor/..."),
		func() {
			show.infra.Result("Index Scan using orders_created_at")
			show.askMigration()
		},
	}
	ticker := time.NewTicker(beat)
	defer ticker.Stop()
	for i := 0; ; i++ {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			steps[i%len(steps)]()
		}
	}
}

const roundingReply = "The total was off because tax was rounded **on every line**, and the errors added up. I changed three things:\n" + `
1. Lines keep their exact value, and only the total is rounded.
2. Money is counted in whole cents, not in ` + "`float64`" + `.
3. A test covers the three-item cart from the report.

| Cart | Before | After |
|---|---:|---:|
| 1 item | 3.33 | 3.33 |
| 3 items | 10.01 | 10.00 |
| 40 items | 133.60 | 133.33 |

` + "```diff" + `
 for _, line := range cart.Lines {
-	sum += math.Round(line.Net * rate)
+	net += line.Cents
 }
+return roundHalfEven(net * rate)
` + "```" + `

See [rounding half to even](https://en.wikipedia.org/wiki/Rounding#Rounding_half_to_even) for the rule. All cart tests pass.`
