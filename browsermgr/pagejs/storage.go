package pagejs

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

// StorageAreas is an origin's local and session storage.
type StorageAreas struct {
	Origin         string
	Local, Session map[string]string
}

// StorageItem is one item of local storage.
type StorageItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// RestoreStorageArgs holds the items to restore.
type RestoreStorageArgs struct {
	Local   []StorageItem     `json:"local"`
	Session map[string]string `json:"session"`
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
