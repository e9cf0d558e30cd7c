package pagejs

// Commands for dates, sliders, numbers and the cells of grids.
var (
	// ReadDate spells a date in the pattern that the field states.
	ReadDate = Command[ValueArgs, SpelledDate]("readDate")
	// HasCalendar reports whether the field's calendar is open.
	HasCalendar = Command[None, bool]("hasCalendar")
	// StepToDate turns that calendar towards a date, and says what to click next.
	StepToDate = Command[ValueArgs, CalendarStep]("stepToDate")
	// CalendarConfirmation returns that calendar's OK button, or 0.
	CalendarConfirmation = Command[None, int]("calendarConfirmation")
	// ShowsDates reports whether the field holds a date or a range, in any spelling.
	ShowsDates = Command[DatesArgs, ShownDates]("showsDates")
	// DateEnds returns the two inputs that are drawn as one range, or else the field alone.
	DateEnds = Command[None, []DateEnd]("dateEnds")
	// ReadSegments returns the parts of the date or time that the element holds or is a part of.
	ReadSegments = Command[None, []Segment]("readSegments")
	// FocusSegment focuses one of them, so that keys replace it.
	FocusSegment = Command[None, None]("focusSegment")

	// InspectSlider returns the thumbs on the element's track, the lowest first.
	InspectSlider = Command[None, []Thumb]("inspectSlider")
	// SliderValue returns where a thumb is, once the page's queued tasks have run.
	SliderValue = Command[None, SliderPosition]("sliderValue")
	// NumberLimits returns the limits that a field states.
	NumberLimits = Command[None, Limits]("numberLimits")

	// CellEditor returns the field that is open in or over a cell, or 0.
	CellEditor = Command[None, int]("cellEditor")
	// ReadCell returns what a cell shows.
	ReadCell = Command[None, Cell]("readCell")
	// FieldPlace says what a field belongs to.
	FieldPlace = Command[None, Place]("fieldPlace")
)

// SpelledDate says whether a value is a Date. Spelled is empty if the field states no pattern,
// and Joiner if it shows nothing that stands between the two dates of a range.
type SpelledDate struct {
	Date            bool
	Spelled, Joiner string
}

// CalendarStep is the result of StepToDate. More is set if it must be called again, and Disabled if
// what would be clicked next is.
type CalendarStep struct {
	Open, More, Disabled bool
	// ID is what to click next: the day, or a month button while the day is some months Ahead.
	ID, Ahead int
}

// DatesArgs holds one date, or the two ends of a range.
type DatesArgs struct {
	Values []string `json:"values"`
}

// ShownDates is the result of ShowsDates.
type ShownDates struct {
	Shows bool
	Held  string
}

// DateEnd is an input for a date. Date is its Value as YYYY-MM-DD, if that can be read in one way only.
type DateEnd struct {
	ID                 int
	Label, Value, Date string
	ReadOnly           bool
}

// Segment is one part of a date or time. Unit is year, month, day, hour, minute, second or period.
type Segment struct {
	ID         int
	Unit, Text string
}

// Limits are nil where none is stated.
type Limits struct {
	Min, Max *float64
}

// Thumb is a part of a slider that has a value. Track leads from the lowest value to the highest.
type Thumb struct {
	Limits
	ID     int
	Label  string
	Now    float64
	Native bool
	Track  Point
}

// SliderPosition has the words for the value in Text, if the slider has any.
type SliderPosition struct {
	Now  float64
	Text string
}

// Cell is the result of ReadCell. Invalid is set if its open Editor is marked so.
type Cell struct {
	Label, Text string
	Editor      int
	Invalid     bool
}

// Place has the Cell that a field edits, or 0.
type Place struct {
	Cell   int
	InForm bool
}
