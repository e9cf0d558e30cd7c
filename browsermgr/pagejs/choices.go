package pagejs

// Commands that choose options. A dropdown is a widget that is worked with the mouse, unlike a
// native select.
var (
	// SelectOptions chooses in a native select.
	SelectOptions = Command[ChoiceArgs, Selection]("selectOptions")
	// PlanToggles returns a group's radio buttons or checkboxes, and which of them are wanted.
	PlanToggles = Command[ChoiceArgs, []Toggle]("planToggles")
	// BeginChoosing records what is visible before a dropdown opens.
	BeginChoosing = Command[ChoiceArgs, None]("beginChoosing")
	// DropdownOpener returns the id of the element to click in order to open the dropdown.
	DropdownOpener = Command[None, int]("dropdownOpener")
	// FindOption looks for an option in an open dropdown.
	FindOption = Command[FindOptionArgs, FoundOption]("findOption")
	// ReadChoice reads a dropdown back after an option was clicked.
	ReadChoice = Command[ReadChoiceArgs, Choice]("readChoice")
	// ReadChips returns the items that a dropdown of several choices holds.
	ReadChips = Command[None, Chips]("readChips")
)

// ChoiceArgs names options by label or value. Values must not be nil, unless SelectOptions is given
// the id of one Option instead.
type ChoiceArgs struct {
	Values []string `json:"values,omitzero"`
	Option int      `json:"option,omitzero"`
}

// Selection is the result of SelectOptions.
type Selection struct {
	Selected []string
	// Widget is the dropdown that stands in for the select, if the choice has to be made there.
	Widget int
}

// Toggle is a radio button or a checkbox.
type Toggle struct {
	ID                     int
	Label                  string
	Wanted, Checked, Radio bool
}

// FindOptionArgs has Scroll to move a long list on, and MustFind to fail if the option is not there.
type FindOptionArgs struct {
	Wanted   string `json:"wanted"`
	Scroll   bool   `json:"scroll"`
	MustFind bool   `json:"mustFind"`
}

// FoundOption is an option, or has an ID of 0 and describes the list alone.
type FoundOption struct {
	ID                       int
	Label                    string
	Open, Multiple, Selected bool
	// Search is the input that filters the list.
	Search   int
	Scrolled bool
}

// ReadChoiceArgs names the option that was clicked. It is empty to ask only whether the list is open.
type ReadChoiceArgs struct {
	Label  string `json:"label"`
	Wanted string `json:"wanted"`
	Option int    `json:"option"`
}

// Choice is a dropdown after an option was clicked.
type Choice struct {
	Taken, Open bool
	Value       string
	// CloseByClick is set in a modal, unless the click could remove a chosen item.
	CloseByClick bool
	// Chosen lists the selected options of a list that takes several.
	Chosen []struct {
		ID    int
		Label string
	}
}

// Chips is the result of ReadChips. Its Chips is nil if the dropdown shows none.
type Chips struct {
	Chips  []Chip
	Search int
}

// Chip is a chosen item. Remove is the id of its remove button, or 0.
type Chip struct {
	Label  string
	Remove int
}
