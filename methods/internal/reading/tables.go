package reading

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// maxColumnSpan is HTML's own limit.
const maxColumnSpan = 1000

func (n *node) isTable() bool { return n.role == "table" || n.role == "grid" || n.role == "treegrid" }

func (n *node) isCell() bool { return n.role == "cell" || n.role == "gridcell" || n.isHeaderCell() }

func (n *node) isHeaderCell() bool { return n.role == "columnheader" || n.role == "rowheader" }

// isLayout reports whether a table only arranges other content: it has no header cells, and holds
// tables or headings.
func (n *node) isLayout() bool {
	headed, arranges := false, false
	n.walk(func(inner *node) bool {
		headed, arranges = headed || inner.isHeaderCell(), arranges || inner.isTable() || inner.isHeading()
		return !headed && !inner.isTable()
	})
	return n.role == "table" && arranges && !headed
}

func (n *node) cells() (cells []*node) {
	n.walk(func(inner *node) bool {
		if inner.isCell() {
			cells = append(cells, inner)
		}
		return !inner.isCell() && !inner.isTable()
	})
	return cells
}

// sourceRow is a row as the page has it. group is the thead, tbody or the like that its spans end with.
type sourceRow struct {
	cells []*node
	group *node
	index int
}

// sourceRows returns a table's rows as they are shown. A grid with pinned columns
// has each row in parts, and one that recycles its rows has them in any order.
func sourceRows(table *node) (rows []sourceRow) {
	var collect func(parent, group *node)
	collect = func(parent, group *node) {
		for _, child := range parent.children {
			switch {
			case child.role == "row":
				rows = append(rows, sourceRow{child.cells(), group, child.number(0, "aria-rowindex")})
			case child.role == "rowgroup":
				collect(child, child)
			case !child.isTable():
				collect(child, group)
			}
		}
	}
	collect(table, table)
	if slices.ContainsFunc(rows, func(row sourceRow) bool { return row.index == 0 }) {
		place := func(row sourceRow) int { return slices.Index([]string{"thead", "", "tfoot"}, groupKind(row.group)) }
		slices.SortStableFunc(rows, func(a, b sourceRow) int { return place(a) - place(b) })
		return rows
	}
	slices.SortStableFunc(rows, func(a, b sourceRow) int { return a.index - b.index })
	var joined []sourceRow
	for _, row := range rows {
		if last := len(joined) - 1; last >= 0 && joined[last].index == row.index {
			joined[last].cells = append(joined[last].cells, row.cells...)
		} else {
			joined = append(joined, row)
		}
	}
	return joined
}

func groupKind(group *node) string {
	if group.tag == "thead" || group.tag == "tfoot" {
		return group.tag
	}
	return ""
}

// grid is a table with a cell, or nil, in every place. A spanning cell is in each place that it covers.
type grid struct {
	caption    string
	head, body [][]*node
	width      int
	texts      map[*node]string
}

// layOut places a table's cells. Columns in which no cell starts are dropped, as they have no width on screen.
func (t *Tree) layOut(table *node) grid {
	g := grid{caption: table.name, texts: map[*node]string{}}
	source := sourceRows(table)
	placed, starts := t.place(source, g.texts)
	columns := slices.Sorted(maps.Keys(starts))
	// A grid states its count of columns if it may not draw them all. In any other, a missing cell is an empty one.
	virtual := table.attribute("aria-colcount") != ""
	if virtual {
		columns = drawnColumns(source, placed, columns)
	}
	notDrawn := &node{tag: "td", role: "cell", children: []*node{{text: "(not drawn)"}}}
	g.texts[notDrawn] = lineOf(notDrawn)
	g.width = len(columns)
	for i, places := range placed {
		if len(places) == 0 {
			continue
		}
		if !t.reserve(&t.gridRoom, g.width*len(`"",`)) {
			break
		}
		row := make([]*node, g.width)
		for j, column := range columns {
			if row[j] = places[column]; row[j] == nil && virtual && source[i].isIndexed() && source[i].holdsData() {
				row[j] = notDrawn
			}
		}
		banner := g.width > 1 && !slices.ContainsFunc(row, func(cell *node) bool { return cell != row[0] })
		if len(g.body) == 0 && (source[i].group.tag == "thead" || g.namesColumns(row) && (!banner || len(g.head) == 0)) {
			g.head = append(g.head, row)
			continue
		}
		if banner {
			clear(row[1:])
		}
		g.body = append(g.body, row)
	}
	return g
}

// isIndexed reports whether the row's cells state their columns, as those of a grid do that draws only some.
func (r sourceRow) isIndexed() bool {
	return len(r.cells) > 0 && r.cells[0].number(0, "aria-colindex") > 0
}

func (r sourceRow) holdsData() bool {
	return slices.ContainsFunc(r.cells, func(cell *node) bool { return cell.role != "columnheader" })
}

// drawnColumns leaves out the columns of which such a grid draws only the header.
func drawnColumns(source []sourceRow, placed []map[int]*node, columns []int) []int {
	drawn := map[int]bool{}
	for i, places := range placed {
		if !source[i].holdsData() {
			continue
		}
		if !source[i].isIndexed() {
			return columns
		}
		for column := range places {
			drawn[column] = true
		}
	}
	return slices.DeleteFunc(columns, func(column int) bool { return len(drawn) > 0 && !drawn[column] })
}

// place returns each row's cells by column, and the columns in which a cell starts. It fills texts.
func (t *Tree) place(source []sourceRow, texts map[*node]string) (placed []map[int]*node, starts map[int]bool) {
	placed, starts = make([]map[int]*node, len(source)), map[int]bool{}
	for i := range placed {
		placed[i] = map[int]*node{}
	}
	for i, row := range source {
		column := 0
		for _, cell := range row.cells {
			if stated := cell.number(0, "aria-colindex"); stated > 0 {
				column = stated - 1
			}
			for placed[i][column] != nil {
				column++
			}
			starts[column], texts[cell] = true, lineOf(cell)
			across := min(max(cell.number(1, "colspan", "aria-colspan"), 1), maxColumnSpan)
			down := cmp.Or(cell.number(1, "rowspan", "aria-rowspan"), len(source))
			size := cell.size()
			for below := i; below-i < down && below < len(source) && source[below].group == row.group; below++ {
				if !t.reserve(&t.tableRoom, across*size) {
					return placed[:i], starts
				}
				for offset := range across {
					placed[below][column+offset] = cell
				}
			}
			column += across
		}
	}
	return placed, starts
}

// size is roughly how many characters a copy of the node takes.
func (n *node) size() int {
	const overhead = 8
	size := overhead + len(n.text) + len(n.name) + len(n.value) + len(n.attribute("href")) + len(n.attribute("src"))
	for _, child := range n.children {
		size += child.size()
	}
	return size
}

func (t *Tree) reserve(room *int, chars int) bool {
	if *room -= chars; *room < 0 {
		t.partial("The tables are too large to lay out, so their last rows are left out. Use format text, or target.")
	}
	return *room >= 0
}

// namesColumns reports whether a row has header cells, and nothing but empty cells beside them.
func (g grid) namesColumns(row []*node) bool {
	headers, filled := 0, 0
	for _, cell := range row {
		switch {
		case cell == nil:
		case cell.role == "columnheader":
			headers++
		case g.texts[cell] != "":
			filled++
		}
	}
	// A th with only empty cells after it heads its row, not a column.
	return filled == 0 && headers > 0 && (headers > 1 || len(row) == 1 || row[0] == nil || row[0].role != "columnheader")
}

// headers joins the header rows into one name for each column. It is empty if there are none.
func (g grid) headers() []string {
	headers := []string{}
	for column := 0; len(g.head) > 0 && column < g.width; column++ {
		var parts []string
		for _, row := range g.head {
			if part := g.texts[row[column]]; part != "" {
				parts = append(parts, part)
			}
		}
		headers = append(headers, strings.Join(slices.Compact(parts), " / "))
	}
	return headers
}

// Table is a table of a page, or a stretch of its rows.
type Table struct {
	Caption  string     `json:"caption"`
	Headers  []string   `json:"headers"`
	Rows     [][]string `json:"rows"`
	FirstRow int        `json:"first_row,omitempty" doc:"Set if the table began in an earlier result: how many rows came before."`
}

// Tables returns the tables that hold data, in order.
func (t *Tree) Tables() (tables []Table) {
	add := func(n *node) {
		g := t.layOut(n)
		table := Table{Caption: g.caption, Headers: g.headers()}
		for _, row := range g.body {
			texts := make([]string, len(row))
			for i, cell := range row {
				texts[i] = g.texts[cell]
			}
			table.Rows = append(table.Rows, texts)
		}
		if len(table.Headers)+len(table.Rows) > 0 {
			tables = append(tables, table)
		}
	}
	t.gatherRows()
	t.root.walk(func(n *node) bool {
		if n.isTable() && !n.isLayout() {
			add(n)
		}
		return t.tableRoom >= 0
	})
	return tables
}

// gatherRows makes a table of targets that are all rows, or groups of them.
func (t *Tree) gatherRows() {
	roots := t.root.children
	if len(roots) > 0 && !slices.ContainsFunc(roots, func(n *node) bool { return n.role != "row" && n.role != "rowgroup" }) {
		t.root.children = []*node{{tag: "table", role: "table", block: true, children: roots}}
	}
}
