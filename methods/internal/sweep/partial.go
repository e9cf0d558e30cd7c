package sweep

import (
	"fmt"
	"strings"

	"browserd/browsermgr"
	"browserd/browsermgr/pagejs"
)

// Gap returns the notice for a list of a document that is only partly drawn.
func Gap(document browsermgr.Node, list pagejs.PartialList) string {
	var drawn []string
	switch {
	case list.LacksRows && list.Total > 0:
		drawn = append(drawn, fmt.Sprintf("%d of its %d rows", list.Rows, list.Total))
	case list.LacksRows:
		drawn = append(drawn, fmt.Sprintf("%d of its rows", list.Rows))
	}
	switch {
	case list.LacksColumns && list.TotalColumns > 0:
		drawn = append(drawn, fmt.Sprintf("%d of its %d columns", list.Columns, list.TotalColumns))
	case list.LacksColumns:
		drawn = append(drawn, "some of its columns")
	}
	return fmt.Sprintf("List %s draws only %s. With scroll, page.search and page.extract go through the rest; "+
		"if it has pages, give page.extract next.", document.With(list.ID).Ref(), strings.Join(drawn, " and "))
}
