package browsermgr

import (
	"maps"
	"strconv"
	"strings"
	"sync"

	"browserd/browsermgr/live"
	"browserd/internal/fault"
)

const (
	// maxRefs bounds a context's refs. When it is reached, the older half becomes stale.
	maxRefs = 200_000
	// refReserve is the step to which the saved counter is rounded up, so that few refs cause a save.
	refReserve = 1000
)

type nodeKey struct {
	document string
	id       int
}

// refTable names elements for callers. A number is never given out twice.
type refTable struct {
	mu      sync.Mutex
	last    int
	nodes   map[int]Node
	numbers map[nodeKey]int
}

// name returns the element's ref, such as @e12.
func (t *refTable) name(n Node) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	key := nodeKey{n.Document, n.ID}
	if t.numbers[key] == 0 {
		if t.nodes == nil {
			t.nodes, t.numbers = map[int]Node{}, map[nodeKey]int{}
		}
		if len(t.nodes) >= maxRefs {
			t.drop(func(number int, _ Node) bool { return number <= t.last-maxRefs/2 })
		}
		t.last++
		t.nodes[t.last], t.numbers[key] = n, t.last
	}
	return "@e" + strconv.Itoa(t.numbers[key])
}

// Node returns the element that a ref was given to, which may have left its page since.
func (c *Context) Node(ref string) (Node, error) {
	digits, _ := strings.CutPrefix(ref, "@e")
	number, err := strconv.Atoi(digits)
	if err != nil || number < 1 || strconv.Itoa(number) != digits {
		return Node{}, fault.Params("target %q is not a ref; a ref looks like @e12", ref)
	}
	c.refs.mu.Lock()
	defer c.refs.mu.Unlock()
	node, held := c.refs.nodes[number]
	switch {
	case held:
		return node, nil
	case number > c.refs.last:
		return node, fault.New(fault.NotFound, "%s was never given out in context %q", ref, c.Name).
			WithHint("Take a snapshot and use a ref from it.")
	}
	return node, live.StaleDocumentError()
}

func (t *refTable) forget(gone func(Node) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.drop(func(_ int, node Node) bool { return gone(node) })
}

func (t *refTable) drop(gone func(int, Node) bool) {
	maps.DeleteFunc(t.nodes, func(number int, node Node) bool {
		if !gone(number, node) {
			return false
		}
		delete(t.numbers, nodeKey{node.Document, node.ID})
		return true
	})
}

// reserved returns a number that no ref given out exceeds. It changes only in steps of refReserve.
func (t *refTable) reserved() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return (t.last + refReserve - 1) / refReserve * refReserve
}

// resume makes every ref up to last stale.
func (t *refTable) resume(last int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = max(t.last, last)
}
