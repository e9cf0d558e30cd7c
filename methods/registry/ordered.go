package registry

import (
	"encoding/json"

	"browserd/internal/text"
)

// OrderedTexts is a parameter that is an object of strings, whose keys keep the order they were given in.
type OrderedTexts []KeyedText

// KeyedText is one member of OrderedTexts.
type KeyedText struct{ Key, Text string }

// UnmarshalJSON reads an object of strings.
func (o *OrderedTexts) UnmarshalJSON(encoded []byte) error {
	*o = nil
	for _, member := range text.MembersOf(encoded) {
		one := KeyedText{Key: member.Key}
		if err := json.Unmarshal(member.Value, &one.Text); err != nil {
			return err
		}
		*o = append(*o, one)
	}
	return nil
}
