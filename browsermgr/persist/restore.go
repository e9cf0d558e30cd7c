package persist

import (
	"context"
	"encoding/json"
	"strings"

	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/live"
	"browserd/browsermgr/turn"
	"browserd/internal/fault"
)

// Restorer puts a context's saved storage into one session and its pages.
type Restorer struct {
	session *live.Session
	link    *Link
	// seeding keeps a tab from loading while another tab's page is still writing storage. It also
	// guards the fields below.
	seeding *turn.Queue
	// pending holds the origins that the session's first page has yet to write. Playwright would
	// open an extra page for them, and hold up every other context meanwhile.
	pending map[string]checkpoint.Origin
	// given is set while pending is from the caller's storage_state, which is taken whole or refused.
	given bool
}

// Restore starts a new session from the caller's storageState, or from the link's jar if that is
// nil. If it fails, it closes the session.
func Restore(ctx context.Context, session *live.Session, link *Link, storageState []byte) (*Restorer, error) {
	r := &Restorer{session: session, link: link, seeding: turn.NewQueue(), pending: map[string]checkpoint.Origin{}}
	var err error
	if r.given = storageState != nil; r.given {
		err = r.startFromGiven(ctx, storageState)
	} else {
		err = r.startFromJar(ctx)
	}
	if err != nil {
		session.Close(ctx, err)
		return nil, live.BlameOptions(err)
	}
	return r, nil
}

// startFromJar leaves out the cookies that the browser refuses, with a notice, so that they cannot
// make the context unusable for good.
func (r *Restorer) startFromJar(ctx context.Context) error {
	jar, host := &r.link.Jar, r.link.host
	state := jar.State()
	for _, origin := range state.Origins {
		r.pending[origin.Origin] = origin
	}
	if err := r.session.Start(ctx, nil); err != nil {
		return err
	}
	refused, err := r.session.SetAcceptedCookies(ctx, state.Cookies)
	if err != nil {
		return err
	}
	if refused > 0 {
		host.Notify("The browser would not take %d of the saved cookies back.", refused)
	}
	if gaps := jar.Gaps(); len(gaps) > 0 {
		host.Notify("Some storage was lost, or is as it was last read, because %s.", checkpoint.Describe(gaps))
	}
	jar.ForgetGaps()
	return nil
}

// startFromGiven leaves the cookies and credentials to Playwright, which checks them.
func (r *Restorer) startFromGiven(ctx context.Context, storageState []byte) error {
	var state checkpoint.State
	var rest struct {
		Cookies     []json.RawMessage `json:"cookies,omitempty"`
		Credentials []json.RawMessage `json:"credentials,omitempty"`
	}
	if json.Unmarshal(storageState, &state) != nil || json.Unmarshal(storageState, &rest) != nil {
		return fault.Params(`option "storage_state" is not in Playwright's format: one of its members has the wrong type`)
	}
	for i, origin := range state.Origins {
		if !isList(origin.IndexedDB) || !isList(origin.OPFS) {
			return fault.Params(`option "storage_state": an origin's indexedDB and opfs must be lists`)
		}
		state.Origins[i].Origin = canonicalOrigin(origin.Origin)
		r.pending[state.Origins[i].Origin] = state.Origins[i]
	}
	r.link.Jar.Fill(state)
	r.link.Jar.SetGap(checkpoint.Passkeys, len(rest.Credentials) > 0)
	if gaps := r.link.Jar.Gaps(); len(gaps) > 0 {
		r.link.host.Notify("Not all of the storage state is kept through a sleep, crash or restart, because %s.", checkpoint.Describe(gaps))
	}
	encoded, err := json.Marshal(rest)
	if err != nil {
		return err
	}
	return r.session.Start(ctx, encoded)
}

func isList(value json.RawMessage) bool {
	return value == nil || value[0] == '[' || string(value) == "null"
}

// canonicalOrigin spells an origin as the browser does, so that its readings replace the given copy.
func canonicalOrigin(address string) string {
	origin := strings.ToLower(live.OriginOf(address))
	if strings.HasPrefix(origin, "https:") {
		return strings.TrimSuffix(origin, ":443")
	}
	return strings.TrimSuffix(origin, ":80")
}
