package host

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"agentik/internal/paths"
	"agentik/internal/settings"
)

const keyCommandTime = 30 * time.Second

// Unless this variable is set, Anthropic's SDK reads the user's profiles and identity tokens and uses them with any server.
// Fantasy does not pass on the option that prevents it.
const anthropicKey, noKey = "ANTHROPIC_API_KEY", "no-key"

// standIn matches what local servers take for a key, such as "ollama". Hiding such a word would garble the files that the model reads.
var standIn = regexp.MustCompile(`^(.{0,7}|[A-Za-z]{0,15})$`)

// keyring holds every key that the process knows.
type keyring struct {
	variables map[string]string

	mu      sync.Mutex // guards secrets
	secrets []string
}

// takeKeys unsets the variables, so that no command inherits them and no SDK sends them to a server that they are not for.
func takeKeys(config settings.Agent) (*keyring, error) {
	k := &keyring{variables: map[string]string{}}
	names := []string{
		anthropicKey, "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_IDENTITY_TOKEN", "ANTHROPIC_CUSTOM_HEADERS",
		"OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_CUSTOM_HEADERS",
	}
	for _, model := range config.Models {
		names = append(names, model.KeyVariable)
	}
	for _, name := range names {
		if key := strings.TrimSpace(os.Getenv(name)); key != "" && key != noKey {
			k.variables[name] = key
			k.learn(key)
			os.Unsetenv(name)
		}
	}
	return k, os.Setenv(anthropicKey, noKey)
}

// inherited is the environment without what was put there for the SDK.
func inherited() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool { return variable == anthropicKey+"="+noKey })
}

func (k *keyring) learn(key string) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if !standIn.MatchString(key) && !slices.Contains(k.secrets, key) {
		k.secrets = append(k.secrets, key)
	}
}

func (k *keyring) redact(text string) string {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, secret := range k.secrets {
		text = strings.ReplaceAll(text, secret, "[key]")
	}
	return text
}

// environment also leaves out a key that goes by another name.
func (k *keyring) environment() []string {
	return slices.DeleteFunc(inherited(), func(variable string) bool { return k.redact(variable) != variable })
}

// fetch runs a key command. Nothing that it prints goes into an error.
func (k *keyring) fetch(ctx context.Context, argv []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, keyCommandTime)
	defer cancel()
	command := exec.CommandContext(ctx, paths.Expand(argv[0]), argv[1:]...)
	command.Env, command.WaitDelay = inherited(), time.Second
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("the key_command %s failed: %w", argv[0], err)
	}
	key, _, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	if key = strings.TrimSpace(key); key == "" {
		return "", fmt.Errorf("the key_command %s printed no key", argv[0])
	}
	k.learn(key)
	return key, nil
}
