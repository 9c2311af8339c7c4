package views

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"daka/services/platform/problem"
)

// Form is a form's values, and what was wrong with them.
type Form struct {
	Values   map[string]string
	Problems problem.List
	Newer    map[string]string // what someone else saved after the form was first shown
	Files    []string          // the fields whose files came with the refused form; a browser can't fill them in again

	unmarked bool // no field shows Newer
}

// Unmarked returns the form for a page that has no fields in which to mark the newer values, as when it uses Saw.
func (f Form) Unmarked() Form {
	f.unmarked = true
	return f
}

// TokenField holds the random idempotency token, by which a repeated form is recognised.
const TokenField = "_once"

// Over returns the form with stored values in the fields that weren't just posted.
func (f Form) Over(stored map[string]string) Form {
	values := maps.Clone(stored)
	maps.Copy(values, f.Values)
	f.Values = values
	return f
}

// Input describes one field. Its label is the message field.NAME, and its hint is hint.NAME.
type Input struct {
	Name  string
	Key   string // the key of its messages and its id, if that isn't Name
	Type  string // text if empty
	Attrs map[string]any
	Like  string // the key of its messages only, for repeated fields that share them
}

func (i Input) key() string { return cmp.Or(i.Key, i.Name) }

func (i Input) wording() string { return cmp.Or(i.Like, i.key()) }

// Choice is one option of a field.
type Choice struct {
	Value, Label, Detail string
	Picture              string // the address of a small picture, for Radios
}

// Choices returns options whose labels are the messages PREFIX.VALUE.
func Choices[T ~string](l *Locale, prefix string, values ...T) []Choice {
	choices := make([]Choice, len(values))
	for i, value := range values {
		key := prefix + "." + string(value)
		choices[i] = Choice{Value: string(value), Label: l.T(key), Detail: l.Optional(key + "_detail")}
	}
	return choices
}

// Marks reports whether any of the fields has an error or a newer value to show.
func (f Form) Marks(fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool {
		_, changed := f.Newer[field]
		return changed || slices.ContainsFunc(f.Problems, func(fault *problem.Problem) bool { return fault.Field == field })
	})
}

func (f Form) errorOf(p Page, field string) string {
	for _, fault := range f.Problems {
		if fault.Field == field {
			return p.Problem(fault)
		}
	}
	return ""
}

// newerText says what a field was changed to, by the label of its choice if it has one.
func (f Form) newerText(p Page, input Input, choices []Choice) string {
	value := f.Newer[input.Name]
	if at := slices.IndexFunc(choices, func(choice Choice) bool { return choice.Value == value }); at >= 0 {
		value = choices[at].Label
	}
	switch {
	case value == "":
		return p.T("form.newer_empty")
	case input.Type == "file":
		return p.T("form.newer_picture")
	default:
		return p.T("form.newer", "Value", value)
	}
}

// attributes ties a control to its hint and its error.
func (f Form) attributes(p Page, input Input) map[string]any {
	attrs := map[string]any{"id": input.key(), "name": input.Name}
	var described []string
	if p.Optional("hint."+input.wording()) != "" {
		described = append(described, input.key()+"-hint")
	}
	if f.errorOf(p, input.Name) != "" {
		described = append(described, input.key()+"-error")
		attrs["aria-invalid"] = "true"
	}
	if _, changed := f.Newer[input.Name]; changed {
		described = append(described, input.key()+"-newer")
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

// As returns the field with another key for its messages, which also becomes its id.
func (i Input) As(key string) Input {
	i.Key = key
	return i
}
