package pagejs

// InspectForm describes the form in the element, or else the document's top modal or main form.
var InspectForm = Command[None, Form]("inspectForm")

// Form is the result of InspectForm.
type Form struct {
	Title, Headings string
	Modal           bool
	Fields          []FormField
	// Action is the button that leads on or sends the form.
	Action *struct {
		ID              int
		Name            string
		Final, Disabled bool
		// MayLeadOn is set if its words, such as Continue, allow for another step.
		MayLeadOn bool
	}
	Progress *Progress
	// ErrorTexts are the errors that belong to no one field.
	ErrorTexts, Confirmations []string
	Frames                    []int
	// Unread counts the fields that were left out because there are too many.
	Unread int
}

// FormField is a field of a Form. Value is a string, a boolean or a list of strings.
type FormField struct {
	ID, MoreOptions                     int
	Label, Type, Placeholder            string
	HumanOnly, Error                    string
	Value                               any
	Options                             []string
	Empty, Required, Disabled, ReadOnly bool
}

// Progress says how far a form of several steps has come.
type Progress struct {
	Step    int    `json:"step,omitempty"`
	Total   int    `json:"total,omitempty"`
	Percent *int   `json:"percent,omitempty"`
	Label   string `json:"label,omitempty"`
}
