package pagejs

import (
	"encoding/json"

	"browserd/internal/text"
)

// Commands on the web storage of the document's origin.
var (
	// WebStorage reads both areas. Local is nil if the document has no storage.
	WebStorage = Command[None, StorageAreas]("webStorage")
	// RestoreStorage adds items to both areas, and reports whether the browser took all of them.
	RestoreStorage = Command[RestoreStorageArgs, bool]("restoreStorage")
	// ReadStorage reads one area.
	ReadStorage = Command[StorageArgs, StorageItems]("readStorage")
	// WriteStorage stores all of the items, or none.
	WriteStorage = Command[WriteStorageArgs, None]("writeStorage")
	// ClearStorage returns how many items it removed.
	ClearStorage = Command[StorageArgs, int]("clearStorage")
)

// Commands on the IndexedDB and the private file system of the document's origin.
var (
	// HasServiceWorker reports whether something may write to them while no page shows the origin.
	HasServiceWorker = Command[None, bool]("hasServiceWorker")
	// ReadDatabases reads both, and gives up once they are over the limit.
	ReadDatabases = Command[ReadDatabasesArgs, Databases]("readDatabases")
	// WriteDatabases takes their JSON in pieces. After the last, it returns why the browser refused
	// a part, or "".
	WriteDatabases = Command[TextPiece, string]("writeDatabases")
)

// ReadDatabasesArgs has the limit in bytes of JSON.
type ReadDatabasesArgs struct {
	Limit int `json:"limit"`
}

// Databases is an origin's IndexedDB and files, in the form of Playwright's storage state.
type Databases struct {
	Origin          string
	IndexedDB, OPFS json.RawMessage
	OverLimit       bool
	// Uncopyable counts the records that were left out because no script can copy them.
	Uncopyable int
}

// TextPiece is a part of a text that is too long for one message.
type TextPiece struct {
	Text string `json:"text"`
	Last bool   `json:"last"`
}

// StorageAreas is an origin's local and session storage.
type StorageAreas struct {
	Origin         string
	Local, Session text.JSStrings
}

// StorageItem is one item of local storage.
type StorageItem struct {
	Name  string        `json:"name"`
	Value text.JSString `json:"value"`
}

// RestoreStorageArgs holds the items to restore.
type RestoreStorageArgs struct {
	Local   []StorageItem  `json:"local"`
	Session text.JSStrings `json:"session"`
}

// StorageArgs names an area: local or session. ClearStorage removes Keys, or every item if it is nil.
type StorageArgs struct {
	Area string   `json:"area"`
	Keys []string `json:"keys"`
}

// StorageItems is the content of one area.
type StorageItems struct {
	Origin string
	Items  map[string]string
}

// WriteStorageArgs has its items as pairs, since a name such as __proto__ is special in an object.
type WriteStorageArgs struct {
	Area  string      `json:"area"`
	Items [][2]string `json:"items"`
}
