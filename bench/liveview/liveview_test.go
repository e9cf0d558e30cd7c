// Package liveview measures the live view through its socket, as its page uses it.
package liveview

import (
	"bytes"
	"context"
	"image/jpeg"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"browserd/internal/testkit"
)

type P = testkit.P

func TestMain(m *testing.M) { testkit.Main(m, testkit.Config("rate_limit", 0)) }

// The first page turns black or white at each click; the second never stops changing.
const (
	switchPage  = `<!doctype html><body style="height:100vh;margin:0;background:white" onclick="style.background = style.background === 'white' ? 'black' : 'white'">`
	spinnerPage = `<!doctype html><style>@keyframes turn { to { rotate: 1turn } }</style><div style="width:80px;height:80px;background:teal;animation:turn 1s linear infinite"></div>`
)

type view struct {
	b      *testing.B
	socket *websocket.Conn
}

func watch(b *testing.B, agent *testkit.Client) view {
	socket, _, err := websocket.Dial(b.Context(), "ws"+strings.TrimPrefix(testkit.Shared(b).URL, "http")+"/ui/socket", nil)
	if err != nil {
		b.Fatal(err)
	}
	socket.SetReadLimit(-1)
	b.Cleanup(func() { _ = socket.Close(websocket.StatusNormalClosure, "") })
	v := view{b, socket}
	v.send(P{})
	v.send(P{"type": "watch", "context": agent.Context})
	return v
}

func (v view) send(message P) { _ = wsjson.Write(context.Background(), v.socket, message) }

// picture returns the next JPEG, or nil once the socket has closed.
func (v view) picture() []byte {
	for {
		kind, data, err := v.socket.Read(context.Background())
		if err != nil {
			return nil
		}
		if kind == websocket.MessageBinary {
			return data[4:]
		}
	}
}

// awaitShade returns when the picture of that shade arrived, before it was decoded.
func (v view) awaitShade(dark bool) time.Time {
	for {
		encoded, arrived := v.picture(), time.Now()
		image, err := jpeg.Decode(bytes.NewReader(encoded))
		if err != nil {
			v.b.Fatal(err)
		}
		v.send(P{"type": "shown"})
		if red, _, _, _ := image.At(600, 300).RGBA(); red < 0x8000 == dark {
			return arrived
		}
	}
}

func open(b *testing.B, page string) *testkit.Client {
	agent := testkit.Shared(b).Client(b)
	agent.Call("page.goto", P{"url": testkit.Site(b, map[string]string{"/": page}).URL})
	return agent
}

func report(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(times[len(times)-1].Seconds()*1000, "worst-ms")
}

func BenchmarkInputToPicture(b *testing.B) {
	v := watch(b, open(b, switchPage))
	v.send(P{"type": "control"})
	v.awaitShade(false)
	var times []time.Duration
	for b.Loop() {
		for _, dark := range []bool{true, false, true, false} {
			began := time.Now()
			for _, kind := range []string{"move", "down", "up"} {
				v.send(P{"type": "gesture", "gesture": P{"kind": kind, "x": 600, "y": 300}})
			}
			times = append(times, v.awaitShade(dark).Sub(began))
		}
	}
	report(b, times)
}

// BenchmarkAgentBesideViewer times page.snapshot of an animated page, and counts the pictures that the viewer got.
func BenchmarkAgentBesideViewer(b *testing.B) {
	for _, viewer := range []struct {
		name  string
		pause time.Duration
	}{{"nobody", -1}, {"slow", time.Second}, {"quick", 0}} {
		b.Run(viewer.name, func(b *testing.B) {
			agent := open(b, spinnerPage)
			pictures := make(chan struct{}, 100_000)
			if viewer.pause >= 0 {
				v := watch(b, agent)
				go func() {
					for v.picture() != nil {
						pictures <- struct{}{}
						time.Sleep(viewer.pause)
						v.send(P{"type": "shown"})
					}
				}()
				<-pictures
			}
			var times []time.Duration
			for b.Loop() {
				for range 100 {
					began := time.Now()
					agent.Call("page.snapshot", nil)
					times = append(times, time.Since(began))
				}
			}
			report(b, times)
			b.ReportMetric(float64(len(pictures))/b.Elapsed().Seconds(), "pictures/s")
		})
	}
}
