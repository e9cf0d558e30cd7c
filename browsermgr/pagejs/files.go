package pagejs

// Commands that move files into and out of the page.
var (
	// SaveDocument downloads the document's own URL.
	SaveDocument = Command[None, None]("saveDocument")
	// WatchFileInput returns the id of the element's file input, or 0, and records the files it gets.
	WatchFileInput = Command[WatchFileInputArgs, int]("watchFileInput")
	// UploadedFiles returns what WatchFileInput recorded, or nil if no input is being watched.
	UploadedFiles = Command[None, *Upload]("uploadedFiles")
	// ArmPicker makes showOpenFilePicker open a plain file chooser for a time.
	ArmPicker = Command[Validity, None]("armPicker")
	// AddDropInput adds the hidden input from which Drop takes its files, and returns its id.
	AddDropInput = Command[NameArgs, int]("addDropInput")
)

// WatchFileInputArgs says how many files the input must accept.
type WatchFileInputArgs struct {
	Count int `json:"count"`
}

// File is a file as the page sees it.
type File struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
	Type string `json:"type,omitempty"`
}

// Upload lists the files that an input was given, and those that it holds now.
type Upload struct{ Given, Held []File }

// Validity is a time in milliseconds from when the page receives the command.
type Validity struct {
	ValidFor int64 `json:"validFor"`
}

// NameArgs holds the name of an attribute or of a new element.
type NameArgs struct {
	Name string `json:"name"`
}
