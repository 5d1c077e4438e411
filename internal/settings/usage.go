package settings

import (
	"errors"
	"math"
	"strings"
)

// Usage is the [usage] table.
type Usage struct {
	DayStarts Hour   `toml:"day_starts"`
	Prices    Prices `toml:"prices"`
}

// Hour is an hour of the day.
type Hour int

func (h *Hour) normalise() error {
	if *h < 0 || *h > 23 {
		return errors.New("must be an hour from 0 to 23")
	}
	return nil
}

// Prices holds the user's prices by model.
type Prices map[string]Price

// Of returns a model's prices. Its name must be given in full, in any letter case.
func (p Prices) Of(model string) Price { return p[strings.ToLower(model)] }

func (p *Prices) normalise() error {
	if len(*p) == 0 {
		return nil
	}
	lowered := Prices{}
	for model, price := range *p {
		if _, twice := lowered[strings.ToLower(model)]; twice {
			return errors.New("names " + strings.ToLower(model) + " twice")
		}
		for _, rate := range price.rates() {
			if rate != nil && !(*rate >= 0 && *rate < math.MaxInt32) {
				return errors.New("a price of " + model + " must be zero or more dollars")
			}
		}
		lowered[strings.ToLower(model)] = price
	}
	*p = lowered
	return nil
}

// Price is in US dollars for a million tokens. Nil means that the user gave none.
type Price struct {
	Input      *float64 `toml:"input"`
	Output     *float64 `toml:"output"`
	CacheRead  *float64 `toml:"cache_read"`
	CacheWrite *float64 `toml:"cache_write"`
}

func (p Price) rates() [4]*float64 {
	return [...]*float64{p.Input, p.Output, p.CacheRead, p.CacheWrite}
}

// Cost prices a call, unless it used a kind of token that has no price.
func (p Price) Cost(input, output, cacheRead, cacheWrite int64) (dollars float64, known bool) {
	rates := p.rates()
	for i, count := range [...]int64{input, output, cacheRead, cacheWrite} {
		if rates[i] != nil {
			dollars += float64(count) * *rates[i] / 1e6
		} else if count > 0 {
			return 0, false
		}
	}
	return dollars, true
}
