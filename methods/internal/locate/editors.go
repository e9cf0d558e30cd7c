package locate

// OpaqueEditorGap is the notice for an editor whose model is out of reach. It takes the editor's ref.
const OpaqueEditorGap = "Editor %s draws its own text, and only the lines that are drawn are covered, maybe out of order. " +
	"Scroll it for the rest, and never fill it with what was read."
