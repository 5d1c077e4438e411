package quota

import (
	"testing"
	"time"
)

func TestTheNameInAnEmailAddressIsStruckOutOfNotes(t *testing.T) {
	quotas, err := parseOMP([]byte(`{"reports":[{"provider":"p","metadata":{"email":"Jo.Doe@example.com"},
		"notes":["seat of jo.doe"],"limits":[{"label":"5 hours"}]}]}`), time.Now())
	if err != nil || len(quotas) != 1 || quotas[0].Notes[0] != "seat of …" {
		t.Errorf("got %+v, %v", quotas, err)
	}
}
