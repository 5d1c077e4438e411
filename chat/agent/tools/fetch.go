package tools

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/charset"

	"agentik/chat/agent"
)

const (
	maxDownload  = 4 << 20
	maxRedirects = 10
	maxFetchTime = 30 * time.Second
)

type fetchArguments struct {
	URL string `json:"url"`
}

func (w *Workspace) fetch(ctx context.Context, args fetchArguments, ask agent.Ask) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, args.URL, nil)
	if err != nil || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return "", fmt.Errorf("%q is not an http or https address", args.URL)
	}
	if err := ask(agent.Request{Title: "Fetch " + args.URL, URL: args.URL}); err != nil {
		return "", err
	}
	client := http.Client{Timeout: maxFetchTime, CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
		if next.URL.Host != request.URL.Host || len(earlier) > maxRedirects { // the user approved this host alone
			return fmt.Errorf("it redirects to %s, which was not fetched", next.URL)
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return "", fmt.Errorf("the server answered %s", response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxDownload+1))
	kind := response.Header.Get("Content-Type")
	switch {
	case err != nil:
		return "", err
	case len(body) > maxDownload:
		return "", fmt.Errorf("it is larger than the limit of %d MiB", maxDownload>>20)
	case !strings.HasPrefix(http.DetectContentType(body), "text/"):
		return "", fmt.Errorf("it is binary (%s)", kind)
	}
	// Where none is declared, the library guesses from the first 1,024 bytes alone.
	if encoding, _, declared := charset.DetermineEncoding(body, kind); declared || !utf8.Valid(body) {
		if body, err = encoding.NewDecoder().Bytes(body); err != nil {
			return "", err
		}
	}
	if strings.Contains(kind, "html") {
		body = pageText(body)
	}
	return agent.Abridge(w.Redact(string(body)), maxOutput), nil
}

var breaksLine = strings.Fields("p div br li tr pre h1 h2 h3 h4 h5 h6 title section article")

func pageText(page []byte) []byte {
	var text []byte
	inScript := false
	for tokens := html.NewTokenizer(bytes.NewReader(page)); tokens.Next() != html.ErrorToken; {
		switch token := tokens.Token(); {
		case token.Type == html.TextToken && !inScript:
			text = append(text, token.Data...)
		case token.Data == "script" || token.Data == "style":
			inScript = token.Type == html.StartTagToken
		case slices.Contains(breaksLine, token.Data):
			text = append(text, '\n')
		}
	}
	isBlank := func(line []byte) bool { return len(bytes.TrimSpace(line)) == 0 }
	return bytes.Join(slices.DeleteFunc(slices.Collect(bytes.Lines(text)), isBlank), nil)
}
