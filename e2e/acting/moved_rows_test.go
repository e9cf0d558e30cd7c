package acting_test

import (
	"regexp"
	"testing"

	"browserd/internal/testkit"
)

func TestRefDoesNotFollowARowThatShowsAnotherItem(t *testing.T) {
	client := testkit.Shared(t).Client(t)
	site := testkit.Site(t, map[string]string{"/": `<!doctype html><ul id=files></ul><ul><li>Tea <b>0</b> <button>More</button><li>Tea <b>0</b> <button>More</button></ul>
		<script>
		const names = ['a.txt', 'b.txt', 'thesis.doc'];
		files.innerHTML = names.map((name) => '<li><span>' + name + '</span> <button>Delete</button>').join('');
		onclick = ({ target }) => {
			if (!files.contains(target)) return target.previousElementSibling.textContent++;
			names.splice([...files.children].indexOf(target.parentNode), 1);
			files.lastChild.remove();
			names.forEach((name, index) => { files.children[index].firstChild.textContent = name; });
		};
		</script>`})
	refs := regexp.MustCompile(`@e\d+`).FindAllString(client.Call("page.goto", testkit.P{"url": site.URL}).Str("snapshot"), -1)
	click := func(index int) testkit.P { return testkit.P{"target": refs[index], "observe": false} }

	client.Call("element.click", click(0))
	client.Fail("element.click", click(1), "stale_ref")
	// A row that has merely changed is still the same, even beside a twin.
	client.Call("element.click", click(3))
	client.Call("element.click", click(3))
	testkit.Equal(t, client.Call("page.evaluate", testkit.P{"script": "names + ' ' + document.querySelector('b').textContent"}).Str("value"), "b.txt,thesis.doc 2")
}
