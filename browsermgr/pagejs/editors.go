package pagejs

// Commands on the field of an editor. The values that they return are unmasked.
var (
	// FocusEditor focuses the editor, and fails if it may not be changed.
	FocusEditor = Command[None, None]("focusEditor")
	// SaveEditor is FocusEditor that also keeps the document for RestoreEditor, and returns its text.
	SaveEditor = Command[None, string]("saveEditor")
	// RestoreEditor brings that document back.
	RestoreEditor = Command[None, Restored]("restoreEditor")
	// EditModel changes the document through the editor's model, and returns its text afterwards. It
	// returns nil, and changes nothing, if the text is no longer Before.
	EditModel = Command[EditModelArgs, *string]("editModel")
	// DrawnText returns the text that an editor shows.
	DrawnText = Command[None, string]("drawnText")
)

// EditorKind says how an editor's document is reached.
type EditorKind string

// Code and rich editors have a model that an adapter reaches. A markup editor has its whole document
// in the page. An opaque one draws its own text, and may draw only a part.
const (
	CodeEditor   EditorKind = "code"
	RichEditor   EditorKind = "rich"
	MarkupEditor EditorKind = "markup"
	OpaqueEditor EditorKind = "opaque"
)

// OpaqueEditorMark begins the tail of an opaque editor's line in a snapshot.
const OpaqueEditorMark = " keys only"

// EditModelArgs has Whole set if Text is a new document and not an edit of the old one.
type EditModelArgs struct {
	Before string `json:"before"`
	Text   string `json:"text"`
	Whole  bool   `json:"whole"`
}

// Restored is the result of RestoreEditor.
type Restored struct {
	Restored bool
	Value    string
}
