package views

import (
	"cmp"
	"maps"
	"strings"

	"daka/services/problem"
)

// Form is a form's values, and what was wrong with them.
type Form struct {
	Values   map[string]string
	Problems problem.List
}

// Input describes one field. Its label is the message field.NAME, and its hint is hint.NAME.
type Input struct {
	Name  string
	Key   string // of the messages, if it isn't Name
	Type  string // text if empty
	Attrs map[string]any
}

func (i Input) key() string { return cmp.Or(i.Key, i.Name) }

// Choice is one option of a field.
type Choice struct {
	Value, Label, Detail string
}

// Choices returns options whose labels are the messages PREFIX.VALUE.
func Choices[T ~string](l *Locale, prefix string, values ...T) []Choice {
	choices := make([]Choice, len(values))
	for i, value := range values {
		key := prefix + "." + string(value)
		choices[i] = Choice{string(value), l.T(key), l.Optional(key + "_detail")}
	}
	return choices
}

func (f Form) errorOf(p Page, field string) string {
	for _, fault := range f.Problems {
		if fault.Field == field {
			return p.Problem(fault)
		}
	}
	return ""
}

// attributes ties a control to its hint and its error.
func (f Form) attributes(p Page, input Input) map[string]any {
	attrs := map[string]any{"id": input.key(), "name": input.Name}
	var described []string
	if p.Optional("hint."+input.key()) != "" {
		described = append(described, input.key()+"-hint")
	}
	if f.errorOf(p, input.Name) != "" {
		described = append(described, input.key()+"-error")
		attrs["aria-invalid"] = "true"
	}
	if len(described) > 0 {
		attrs["aria-describedby"] = strings.Join(described, " ")
	}
	maps.Copy(attrs, input.Attrs)
	return attrs
}

// Required describes a field that must be filled in.
func Required(name, inputType string) Input {
	return Input{Name: name, Type: inputType, Attrs: map[string]any{"required": true}}
}

// With returns the field with more attributes, given as name, value, name, value.
func (i Input) With(attrs ...string) Input {
	i.Attrs = maps.Clone(i.Attrs)
	if i.Attrs == nil {
		i.Attrs = map[string]any{}
	}
	for at := 0; at+1 < len(attrs); at += 2 {
		i.Attrs[attrs[at]] = attrs[at+1]
	}
	return i
}

// As returns the field with the messages of another key, which is also its id.
func (i Input) As(key string) Input {
	i.Key = key
	return i
}
