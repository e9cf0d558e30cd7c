package act

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestSameValue(t *testing.T) {
	reformatted := [][2]string{
		{"5551234567", "(555) 123-4567"}, {"555-123-4567", "5551234567"}, {"555.123.4567", "(555) 123-4567"},
		{"5551234567", "+1 (555) 123-4567"},
		{"+4930123456", "+49 30 123456"}, {"de89 3704 0044 0532 0130 00", "DE89370400440532013000"}, {"sw1a1aa", "SW1A 1AA"},
		{"ab 123", "AB-123"},
		{"1250", "$1,250.00"}, {"1250.5", "1.250,50 €"}, {"1,250", "1250"}, {"1250000", "1.250.000"}, {".5", "0.50"}, {"-5", "-$5.00"},
		{"12", "12 kg"},
		{"2030-03-04", "03/04/2030"}, {"3/4/2030", "03/04/2030"}, {"03042030", "03/04/2030"}, {"9:05", "09:05"}, {"0930", "09:30"},
		{"123456", "123 456"},
		{" Ada ", "Ada"}, {"e\u0301", "é"}, {"", "(___) ___-____"}, {"", "+1 ("}, {"", "dd/mm/yyyy"},
	}
	changed := [][2]string{
		{"ABCDEF", "ABCD"}, {"5551234567", "(555) 123-456"}, {"15551234567", "(155) 512-3456"}, {"+4930123456", "4930123456"}, {"007", "7"},
		{"1250", "$12.50"}, {"12.5", "125"}, {"12,5", "125"}, {"12.55", "12.5"}, {"-5", "5"}, {"5", "-5"}, {"1.250", "1250"}, {"1/2", "12"},
		{"2030-03-04", "20/30/0304"}, {"2030-03-04", "2030-04-03"}, {"03/04/2030", "04/03/2030"}, {"1/11/2030", "11/12/030"},
		{"1:30", "13:0"},
		{"192.168.1.10", "192.168.11.0"}, {"Flat 1-2", "Flat 12"}, {"O'Neil", "ONeil"}, {"Ada King", "AdaKing"}, {"José", "Jose"},
		{"12 kg", "12"},
		{"a.b@example.com", "ab@example.com"}, {"a_1", "a1"}, {"hi 👋", "hi"}, {"x", ""}, {"", "0"}, {"", "my"},
	}
	for want, pairs := range map[bool][][2]string{true: reformatted, false: changed} {
		for _, pair := range pairs {
			if sameValue(pair[0], pair[1]) != want {
				t.Errorf("sameValue(%q, %q) is not %t", pair[0], pair[1], want)
			}
		}
	}
}

func TestAMaskIsAcceptedUnlessItLosesADigit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		digits := rapid.StringMatching(`\d{7,16}`).Draw(t, "digits")
		masked := func(digits string) string {
			var shown strings.Builder
			for i, digit := range digits {
				if i > 0 {
					shown.WriteString(rapid.SampledFrom([]string{"", "", " ", "-", ") ", "/"}).Draw(t, "separator"))
				}
				shown.WriteRune(digit)
			}
			return shown.String()
		}
		if got := masked(digits); !sameValue(digits, got) {
			t.Fatalf("%q is refused as %q", digits, got)
		}
		lost := rapid.IntRange(0, len(digits)-1).Draw(t, "lost")
		if got := masked(digits[:lost] + digits[lost+1:]); sameValue(digits, got) {
			t.Fatalf("%q is accepted as %q", digits, got)
		}
	})
}

func TestTextThatLostACharacterIsRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		wanted := []rune(rapid.StringMatching(`[g-zé]{4}[a-zA-Z0-9é字.,'_/@+]{1,20}`).Draw(t, "wanted"))
		lost := rapid.IntRange(0, len(wanted)-1).Draw(t, "lost")
		if got := string(wanted[:lost]) + string(wanted[lost+1:]); sameValue(string(wanted), got) {
			t.Fatalf("%q is accepted as %q", string(wanted), got)
		}
		if !sameValue(string(wanted), " "+strings.ToUpper(string(wanted))) {
			t.Fatalf("%q is refused in capitals", string(wanted))
		}
	})
}
