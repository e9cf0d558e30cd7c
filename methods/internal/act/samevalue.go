package act

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var (
	isoDate     = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	numericDate = regexp.MustCompile(`^(\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-]\d\d?[./-](\d\d|\d{4}))$`)
	clockTime   = regexp.MustCompile(`^\d\d?(:\d\d){1,2}$`)
	digitRuns   = regexp.MustCompile(`\d+`)
	// serial is a telephone, card or account number, whose grouping means nothing.
	serial      = regexp.MustCompile(`^(\+?[\d ()-]{7,}|\d{3}\.\d{3}\.\d{4}|[a-z]{2}\d\d[a-z\d ]{10,30})$`)
	countryCode = regexp.MustCompile(`^\+\d{1,3}\b`)
	// An amount has its sign, whole part and fraction in the groups. Three digits after a lone mark
	// are a thousand.
	amounts = []*regexp.Regexp{
		regexp.MustCompile(`^(-?)([1-9]\d{0,2}(?:[, ']\d{3})+)(?:\.(\d*))?$`),
		regexp.MustCompile(`^(-?)([1-9]\d{0,2}(?:[. ']\d{3})+),(\d*)$`),
		regexp.MustCompile(`^(-?)(\d*)(?:[.,](\d*))?$`),
	}
	dottedThousands = regexp.MustCompile(`^[1-9]\d{0,2}(\.\d{3})+$`)
	units           = regexp.MustCompile(` ?[\p{Sc}%] ?| [a-z]{1,3}$`)
)

// sameValue reports whether a field that holds got has taken wanted.
// It may have reformatted it, but not lost or changed a character that means something.
func sameValue(wanted, got string) bool {
	wanted, got = foldSpace(wanted), foldSpace(got)
	switch {
	case wanted == got:
		return true
	case wanted == "": // An empty mask still shows its separators, or its pattern.
		return strings.Trim(stripSeparators(countryCode.ReplaceAllString(got, "")), "dmyh") == "" && stripSeparators(got) != got ||
			stripSeparators(got) == ""
	case isoDate.MatchString(wanted) && numericDate.MatchString(got) && len(numbersIn(got)[0]) <= 2:
		// Day and month may come in either order, but each whole.
		return slices.Equal(slices.Sorted(slices.Values(numbersIn(wanted))), slices.Sorted(slices.Values(numbersIn(got))))
	case numericDate.MatchString(wanted) || clockTime.MatchString(wanted):
		return slices.Equal(numbersIn(wanted), numbersIn(got)) && !strings.ContainsFunc(got, unicode.IsLetter)
	case strings.Contains(wanted, "@"):
		return false
	}
	if meant, isAmount := amountIn(wanted); isAmount && !strings.ContainsFunc(wanted, unicode.IsLetter) {
		held, holdsAmount := amountIn(got)
		if holdsAmount && (held == meant || meant == units.ReplaceAllString(strings.ReplaceAll(got, ".", ""), "") &&
			dottedThousands.MatchString(units.ReplaceAllString(got, ""))) {
			return true
		}
		if holdsAmount && !strings.Contains(got, " ") || strings.ContainsAny(meant, ".-") {
			return false
		}
	}
	if serial.MatchString(wanted) {
		if !strings.HasPrefix(wanted, "+") && stripSeparators(wanted) == stripSeparators(countryCode.ReplaceAllString(got, "")) {
			return true
		}
		return stripSeparators(wanted) == stripSeparators(got) && (wanted[0] != '+' || strings.Contains(got, "+"))
	}
	if stripSeparators(wanted) != stripSeparators(got) {
		return false
	}
	// In a code, a space and a hyphen do the same job.
	if strings.ContainsFunc(wanted, unicode.IsDigit) {
		wanted, got = strings.ReplaceAll(wanted, "-", " "), strings.ReplaceAll(got, "-", " ")
	}
	return isSubsequence(wanted, got)
}

// amountIn returns a number such as $1,250.50 in its plainest spelling, 1250.5. Leading zeros stay,
// since a code may need them.
func amountIn(s string) (string, bool) {
	s = units.ReplaceAllString(s, "")
	for _, pattern := range amounts {
		if parts := pattern.FindStringSubmatch(s); parts != nil && parts[2]+parts[3] != "" {
			whole := stripSeparators(parts[2])
			if whole == "" {
				whole = "0"
			}
			return parts[1] + whole + strings.TrimRight("."+strings.TrimRight(parts[3], "0"), "."), true
		}
	}
	return "", false
}

func foldSpace(s string) string {
	return strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(s)), " "))
}

// stripSeparators drops the characters that masks add.
func stripSeparators(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Sc, r) || strings.ContainsRune("()-–/.,:_+%'", r) {
			return -1
		}
		return r
	}, s)
}

// numbersIn returns the runs of digits, without leading zeros.
func numbersIn(s string) []string {
	runs := digitRuns.FindAllString(s, -1)
	for i, run := range runs {
		runs[i] = strings.TrimLeft(run, "0")
	}
	return runs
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
