package act

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	signedOrFraction = regexp.MustCompile(`^(-\d+|-?\d*\.\d+)$`)
	isoDate          = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	digitRuns        = regexp.MustCompile(`\d+`)
	// A mask may put these around a number.
	countryCode   = regexp.MustCompile(`^\s*\+\d{1,3}\b`)
	emptyDecimals = regexp.MustCompile(`[.,]0{1,2}\D*$`)
)

// sameValue reports whether a field that holds got has taken wanted.
// It may have reformatted it, but not lost or changed a character that means something.
func sameValue(wanted, got string) bool {
	wanted, got = foldSpace(wanted), foldSpace(got)
	switch {
	case wanted == got:
		return true
	case wanted == "":
		return skeleton(countryCode.ReplaceAllString(got, "")) == "" // An empty mask still shows its separators.
	case signedOrFraction.MatchString(wanted):
		number, err := strconv.ParseFloat(strings.Map(numberPart, got), 64)
		meant, _ := strconv.ParseFloat(wanted, 64)
		return err == nil && number == meant
	case isoDate.MatchString(wanted) && slices.Equal(numbersIn(wanted), numbersIn(got)):
		return true
	case !strings.ContainsFunc(wanted, unicode.IsDigit):
		return skeleton(wanted) == skeleton(got) && isSubsequence(wanted, got)
	}
	if !strings.ContainsAny(wanted, ".,") && movesDecimalPoint(got) {
		return skeleton(wanted) == skeleton(emptyDecimals.ReplaceAllString(got, "")) && emptyDecimals.MatchString(got)
	}
	if strings.Contains(wanted, "@") {
		return false
	}
	return skeleton(wanted) == skeleton(got) || skeleton(wanted) == skeleton(countryCode.ReplaceAllString(got, ""))
}

var amount = regexp.MustCompile(`^\D{0,4}\d{1,3}([ ,.']?\d{3})*[.,]\d{1,2}\D{0,4}$`)

// movesDecimalPoint tells an amount such as $12.50, whose digits alone would also spell 1250.
func movesDecimalPoint(got string) bool { return amount.MatchString(got) }

func foldSpace(s string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(s)), " "))
}

// skeleton drops the characters that masks add and remove.
func skeleton(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || strings.ContainsRune("()-–/.,:_+%'", r) {
			return -1
		}
		return r
	}, s)
}

func numberPart(r rune) rune {
	if unicode.IsDigit(r) || r == '.' || r == '-' {
		return r
	}
	return -1
}

func numbersIn(s string) []int {
	var numbers []int
	for _, run := range digitRuns.FindAllString(s, -1) {
		number, _ := strconv.Atoi(run)
		numbers = append(numbers, number)
	}
	slices.Sort(numbers)
	return numbers
}

func isSubsequence(part, whole string) bool {
	for _, r := range part {
		_, rest, found := strings.Cut(whole, string(r))
		if !found {
			return false
		}
		whole = rest
	}
	return true
}
