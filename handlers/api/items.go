package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"slices"

	"github.com/labstack/echo/v4"

	"daka/handlers/web"
	"daka/services/partner/partners"
	"daka/services/platform/input"
	"daka/services/platform/problem"
)

// bodyBytes allows a kilobyte an item, which is enough for names that are escaped as \uXXXX.
const bodyBytes = partners.MaxItems << 10

// object is a JSON object that is decoded field by field, so that an error can name its field, and a misspelt "score" isn't ignored.
type object map[string]json.RawMessage

// readItems reads a body of one item, or of {"items": […]}.
func readItems(c echo.Context) ([]partners.Item, error) {
	body, err := readObject(c)
	if err != nil {
		return nil, err
	}
	list, isBatch := body["items"]
	if !isBatch {
		item, err := itemOf(body)
		return []partners.Item{item}, err
	}
	if len(body) > 1 {
		return nil, problem.InField("items", "partner_items_alone")
	}
	var elements []json.RawMessage
	if json.Unmarshal(list, &elements) != nil || len(elements) > partners.MaxItems {
		return nil, problem.InField("items", "partner_batch_size", "Max", partners.MaxItems)
	}
	items := make([]partners.Item, len(elements))
	for i, element := range elements {
		var fields object
		if json.Unmarshal(element, &fields) != nil || fields == nil {
			return nil, problem.InField(fmt.Sprintf("items[%d]", i), "partner_want_object")
		}
		if items[i], err = itemOf(fields); err != nil {
			return nil, partners.InItem(i, err)
		}
		items[i].Listed = true
	}
	return items, nil
}

func readObject(c echo.Context) (object, error) {
	if mediaType, _, _ := mime.ParseMediaType(c.Request().Header.Get(echo.HeaderContentType)); mediaType != echo.MIMEApplicationJSON {
		return nil, echo.ErrUnsupportedMediaType.WithInternal(problem.New(problem.Invalid, "partner_json_only"))
	}
	if err := web.LimitBody(c, bodyBytes); err != nil {
		return nil, err
	}
	text, err := io.ReadAll(c.Request().Body)
	if err != nil {
		return nil, web.BadBody(err, bodyBytes)
	}
	if !web.ValidText(string(text)) {
		return nil, problem.New(problem.Invalid, "partner_bad_text")
	}
	var body object
	err = json.Unmarshal(text, &body)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, problem.New(problem.Invalid, "partner_bad_json", "Offset", syntax.Offset)
	}
	if err != nil || body == nil {
		return nil, problem.New(problem.Invalid, "partner_want_object")
	}
	return body, nil
}

func itemOf(fields object) (partners.Item, error) {
	var item partners.Item
	texts := map[string]*string{"code": &item.Code, "school": &item.School, "class": &item.Class, "student_no": &item.Number}
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		switch text := texts[name]; {
		case name == "score":
			if json.Unmarshal(fields[name], &item.Score) != nil {
				return item, partners.BadScore()
			}
		case text == nil:
			return item, problem.InField(input.Excerpt(name), "partner_unknown_field")
		case json.Unmarshal(fields[name], text) != nil:
			return item, problem.InField(name, "partner_want_string")
		case !web.ValidText(*text):
			return item, problem.InField(name, "partner_bad_text")
		}
	}
	return item, nil
}
