package redact

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"browserd/internal/text"
)

func TestSamples(t *testing.T) {
	m := &Masker{}
	for got, want := range map[string]string{
		m.Text("https://ada:pw@h/p?page=2&accessToken=abc#id_token=x"):             "https://*@h/p?page=2&accessToken=*#id_token=*",
		m.Text("/p?author=ada&id=123456789012345678901234567"):                     "/p?author=ada&id=123456789012345678901234567",
		m.Text(`{"user":{"pin": 1234,"name":"Ada"},"jwt":"a\"b"}`):                 `{"user":{"pin": "*","name":"Ada"},"jwt":"*"}`,
		m.Text(`<input type="hidden" name="csrf_token" value="abc">`):              `<input type="hidden" name="csrf_token" value="*">`,
		m.Body("application/x-www-form-urlencoded", "u=ada&p=x&auth%5Bdb%5D=y"):    "u=ada&p=*&auth%5Bdb%5D=*",
		m.Body("multipart/form-data", "form-data; name=\"pwd\"\r\n\r\na b\r\n--x"): "form-data; name=\"pwd\"\r\n\r\n*\r\n--x",
		m.Header("Cookie", "a=1; b=2=3; bare"):                                     "a=*; b=*; *",
		m.Header("set-cookie", "a=1; Path=/\nb=2"):                                 "a=*; Path=/\nb=*",
		m.Header("x-api-key", "k"):                                                 "*",
		m.Header("access-control-allow-credentials", "true"):                       "true",
	} {
		if want = strings.ReplaceAll(want, "*", text.Mask); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPasswordOfAnyShapeIsMasked(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		password, m := rapid.StringN(1, 40, -1).Draw(t, "password"), &Masker{}
		encoded, _ := json.Marshal(map[string]string{"password": password, "user": "ada"})
		form := url.Values{"password": {password}, "user": {"ada"}}.Encode()
		for got, want := range map[string]string{
			m.Body("application/json", string(encoded)):       `{"password":"` + text.Mask + `","user":"ada"}`,
			m.Body("application/x-www-form-urlencoded", form): "password=" + text.Mask + "&user=ada",
			m.Text("http://h/?" + form):                       "http://h/?password=" + text.Mask + "&user=ada",
		} {
			if got != want {
				t.Fatalf("got %q, want %q", got, want)
			}
		}
	})
}
