//go:build apps

package apps

import (
	"path/filepath"
	"testing"
)

// scene is a page of an application in a known state.
type scene struct {
	name, url string
	// before is a script that is run in the previous scene, to log in.
	before string
	// after is a script that is run once the page has loaded.
	after string
}

// scenes starts the applications. Each scene is to be visited in turn, in one context.
func scenes(t *testing.T) []scene {
	t.Helper()
	wiki, admin, docs, form := dokuWiki(t), adminer(t), pythonDocs(t), widgetForm(t)
	write(t, filepath.Join(wiki.Data, "pages"), "start.txt", read(t, "testdata/handbook.txt"))
	post := func(form, fields string) string {
		return `async () => {
			const body = new URLSearchParams({...Object.fromEntries(new FormData(document.querySelector('` + form + `'))), ` + fields + `});
			await fetch(location.href, {method: 'POST', body});
		}`
	}
	database := admin.URL + "?sqlite=&username=" + user + "&db=" + admin.Data
	return []scene{
		{name: "wiki page", url: wiki.URL},
		{name: "wiki login", url: wiki.URL + "?do=login"},
		{name: "wiki admin", url: wiki.URL + "?do=admin", before: post("#dw__login", "u: '"+user+"', p: '"+password+"'")},
		{name: "wiki editor", url: wiki.URL + "?id=news&do=edit"},
		{name: "wiki users", url: wiki.URL + "?do=admin&page=usermanager"},
		{name: "wiki media", url: wiki.URL + "?do=media&tab_files=upload"},
		{name: "adminer login", url: admin.URL},
		{name: "adminer tables", url: database, before: post("form:has([type=password])",
			"'auth[driver]': 'sqlite', 'auth[username]': '"+user+"', 'auth[password]': '"+password+"', 'auth[db]': '"+admin.Data+"'")},
		{name: "adminer rows", url: database + "&select=customers"},
		{name: "adminer row", url: database + "&edit=customers&where%5Bid%5D=7"},
		{name: "adminer columns", url: database + "&create=customers"},
		{name: "adminer export", url: database + "&dump=customers"},
		{name: "widgets", url: form},
		{name: "widgets calendar", url: form, after: `() => { document.querySelector('#start')._flatpickr.open(); }`},
		{name: "widgets dropdown", url: form, after: `() => { $('#country').select2('open'); }`},
		{name: "python index", url: docs + "/index.html"},
		{name: "python tutorial", url: docs + "/tutorial/inputoutput.html"},
		{name: "python reference", url: docs + "/library/stdtypes.html"},
	}
}
