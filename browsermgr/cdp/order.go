package cdp

import (
	"fmt"
	"sync"

	"github.com/chromedp/cdproto/target"
)

// MarkerEvent is the event that the relay makes up to learn how far the driver's events have come.
// Its one parameter, "number", is for Conn.MarkerArrived.
const MarkerEvent = "Browserd.marker"

// maxHeldBytes bounds the events that wait for their markers.
const maxHeldBytes = 64 << 20

// order holds back what the service receives directly, until the events that the browser
// sent before it have come through the driver. Without that, an action could see its page
// at rest and not yet know of the request that the page had started.
//
// A marker is queued for the driver behind those events, and what was held back is
// delivered when playwright-go reports the marker. A context with no event on its way
// waits for nothing. The fields need the connection's lock.
type order struct {
	// session is the one on which markers travel. Until there is one, nothing is held back.
	session target.SessionID
	// queued numbers the events and markers for the driver, and arrived is the latest marker to come back.
	queued, arrived int64
	batches         []batch
	heldBytes       int
	released        *sync.Cond
}

// batch is what waits for one marker.
type batch struct {
	marker     int64
	deliveries []func()
	bytes      int
}

// CarryMarkers names a session of the driver's whose MarkerEvent events the caller will pass to MarkerArrived.
func (c *Conn) CarryMarkers(id target.SessionID) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.order.session, c.order.arrived = id, c.order.queued
}

// forward queues an event for the driver.
func (c *Conn) forward(about *browserContext, event []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.order.queued++
	about.last = c.order.queued
	c.toDriver.put(event)
}

// inOrder runs deliver once all that came before it about that context has been delivered.
// Only the goroutine that reads from the browser calls it. size is what deliver keeps in memory.
func (c *Conn) inOrder(about *browserContext, size int, deliver func()) {
	c.mu.Lock()
	o := &c.order
	for o.heldBytes > maxHeldBytes && !c.closed {
		o.released.Wait()
	}
	if about.last <= o.arrived || o.session == "" {
		c.mu.Unlock()
		deliver()
		return
	}
	defer c.mu.Unlock()
	if len(o.batches) == 0 || o.batches[len(o.batches)-1].marker != o.queued {
		o.queued++
		o.batches = append(o.batches, batch{marker: o.queued})
		c.toDriver.put(message{Method: MarkerEvent, Params: fmt.Appendf(nil, `{"number":%d}`, o.queued), SessionID: o.session}.encode())
	}
	size += messageOverhead
	last := &o.batches[len(o.batches)-1]
	last.deliveries, last.bytes = append(last.deliveries, deliver), last.bytes+size
	o.heldBytes += size
	about.last = o.queued
}

// MarkerArrived delivers what waited for that marker. It must be called on playwright-go's event goroutine.
func (c *Conn) MarkerArrived(number int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	o := &c.order
	for len(o.batches) > 0 && o.batches[0].marker <= number {
		due := o.batches[0]
		o.batches[0], o.batches = batch{}, o.batches[1:]
		c.mu.Unlock()
		for _, deliver := range due.deliveries {
			deliver()
		}
		c.mu.Lock()
		o.heldBytes -= due.bytes
	}
	o.arrived = number
	o.released.Broadcast()
}
