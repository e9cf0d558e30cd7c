package pagejs

// Commands that open and close parts of a page, and select its text.
var (
	// InspectDisclosure describes the tree item, accordion or disclosure that the element is or labels.
	InspectDisclosure = Command[None, Disclosure]("inspectDisclosure")
	// HoldsFocusItself reports whether keys go to the element, and not to something within it.
	HoldsFocusItself = Command[None, bool]("holdsFocusItself")
	// SelectText selects the only occurrence of a text in the element, and fails unless it stays selected.
	SelectText = Command[SelectTextArgs, None]("selectText")
)

// Disclosure is an element that is expanded or collapsed.
type Disclosure struct {
	ID       int
	Label    string
	Expanded bool
	// Arrows is set if the arrow keys may open and close it, and Escape if that key may close it.
	Arrows, Escape bool
	// Handles are what to click, the likeliest first.
	Handles []struct {
		ID       int
		Position *Point
	}
}

// SelectTextArgs are the arguments of SelectText.
type SelectTextArgs struct {
	Text string `json:"text"`
}
