package live

import (
	"browserd/browsermgr/checkpoint"
	"browserd/browsermgr/pagejs"
)

// The commands of the page runtime that this package calls.
const (
	infoCommand           = pagejs.Command[pagejs.None, Info]("info")
	saveDocumentCommand   = pagejs.Command[pagejs.None, pagejs.None]("saveDocument")
	webStorageCommand     = pagejs.Command[pagejs.None, storageRead]("webStorage")
	restoreStorageCommand = pagejs.Command[storageWrite, bool]("restoreStorage")
)

// storageRead is all of a document's web storage. Local is nil if the document may not read it.
type storageRead struct {
	Origin         string
	Local, Session map[string]string
}

// storageWrite holds the items to add to a document's web storage.
type storageWrite struct {
	Local   []checkpoint.Item `json:"local"`
	Session map[string]string `json:"session"`
}
