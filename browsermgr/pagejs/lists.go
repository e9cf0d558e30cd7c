package pagejs

// Commands that go through a list, which may draw only a part of its rows at a time.
var (
	// BeginSweep prepares to read the element's rows, or the matches of a query. A document has one
	// sweep at a time.
	BeginSweep = Command[SweepArgs, None]("beginSweep")
	// StepSweep returns the next rows, which are none at the end. Unless the last step's rows are
	// accepted, it reads those again.
	StepSweep = Command[StepArgs, SweepStep]("stepSweep")
	// RevealCell scrolls back to a cell that the sweep has read, and returns its id or 0.
	RevealCell = Command[RevealArgs, int]("revealCell")
	// EndSweep stops the sweep, also in the middle of a step.
	EndSweep = Command[EndSweepArgs, None]("endSweep")
	// LiesInRows says for each match of a search whether it is in a row of one of the lists.
	LiesInRows = Command[LiesInRowsArgs, []bool]("liesInRows")
	// IsTurnedOff reports whether a control for the next page is disabled, or looks so.
	IsTurnedOff = Command[None, bool]("isTurnedOff")
)

// PartialList is a list or grid that draws only some of its rows or columns. A total that the page
// does not state is 0.
type PartialList struct {
	ID                                 int
	Rows, Total, Columns, TotalColumns int
	LacksRows, LacksColumns            bool
}

// RecordField is a CSS selector within a record, or "" for the record, and an optional attribute.
type RecordField struct {
	Name      string `json:"name"`
	Selector  string `json:"selector"`
	Attribute string `json:"attribute"`
}

// SweepArgs says what to read. With Fields, each match of Query is a record, or else the element is the only one.
type SweepArgs struct {
	Fields []RecordField `json:"fields"`
	Query  *FindArgs     `json:"query"`
	Scroll bool          `json:"scroll"`
}

// StepArgs says whether the rows of the last step are accepted.
type StepArgs struct {
	Accept bool `json:"accept"`
}

// RowMark is what the page finds a row by again.
type RowMark struct {
	Index int     `json:"index"`
	Top   float64 `json:"top"`
	Left  float64 `json:"left"`
	Text  string  `json:"text"`
}

// SweepRow has a value for each column, which is nil where it has no cell. Its ID is 0 in a virtual list.
type SweepRow struct {
	ID     int
	Mark   RowMark
	Values []*string
}

// SweepStep is a stretch of rows.
type SweepStep struct {
	Columns []struct {
		Key  int
		Name string
	}
	Rows []SweepRow
	// Total is how many rows the list says it has, or 0.
	Total int
	// Lost is set if the list did not draw what follows the last row, and Undrawn if it has more that
	// only scrolling would draw.
	Lost, Undrawn bool
	// Unloaded and Blank are set once rows that looked so have been waited for in vain.
	Unloaded, Blank bool
	// LacksCells is set if a row was not drawn in all its columns, and Clipped if a value was cut.
	LacksCells, Clipped bool
}

// RevealArgs names a row and the key of a column.
type RevealArgs struct {
	Mark RowMark `json:"mark"`
	Key  int     `json:"key"`
}

// EndSweepArgs says whether to put the scroll position back.
type EndSweepArgs struct {
	Restore bool `json:"restore"`
}

// LiesInRowsArgs holds the elements that each match's text is in, and the ids of lists.
type LiesInRowsArgs struct {
	Matches [][]int `json:"matches"`
	Lists   []int   `json:"lists"`
}
