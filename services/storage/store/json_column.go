package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
)

// jsonColumn stores what target points to as JSON.
type jsonColumn struct{ target any }

func (c jsonColumn) Value() (driver.Value, error) {
	text, err := json.Marshal(c.target)
	return string(text), err
}

func (c jsonColumn) Scan(source any) error {
	reflect.ValueOf(c.target).Elem().SetZero() // or a query's rows would share one slice or map
	return json.Unmarshal(fmt.Append(nil, source), c.target)
}
