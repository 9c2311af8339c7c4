package web

import (
	"html"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"

	"github.com/a-h/templ"
	"github.com/labstack/echo/v4"

	"daka/services/platform/problem"
	"daka/services/testkit/testenv"
	"daka/views"
)

type orderForm struct {
	Name  string   `form:"name"`
	Count int      `form:"count"`
	IDs   []int64  `form:"id"`
	Agree Checkbox `form:"agree"`
}

func posting(t *testing.T, contentType, body string) (echo.Context, *httptest.ResponseRecorder) {
	request, reply := httptest.NewRequest(http.MethodPost, "/?name=query&count=9", strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Content-Type", contentType)
	c := echo.New().NewContext(request, reply)
	testenv.Must(t, ParseForm(1<<10)(func(echo.Context) error { return nil })(c))
	return c, reply
}

func TestBindForm(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		body     string
		want     orderForm
		problems []string
	}{
		"every kind": {
			body: "name=a&count=2&id=3&id=4&agree=on&other=x", want: orderForm{Name: "a", Count: 2, IDs: []int64{3, 4}, Agree: true},
		},
		"the query is ignored": {body: "other=x"},
		"empty fields":         {body: "name=&count=&agree="},
		"full-width digits":    {body: "name=１&count=+１２", want: orderForm{Name: "１", Count: 12}},
		"two bad numbers": {
			body: "count=1.5&id=99999999999999999999&name=a", want: orderForm{Name: "a"},
			problems: []string{"count: not_whole_number[Value 1.5]", "id: number_too_long[Value 99999999999999999999]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, _ := posting(t, echo.MIMEApplicationForm, test.body)
			got, err := BindForm[orderForm](c)
			var problems []string
			for _, p := range problem.All(err) {
				problems = append(problems, p.Field+": "+p.Error())
			}
			if !reflect.DeepEqual(got, test.want) || !reflect.DeepEqual(problems, test.problems) || (err == nil) != (problems == nil) {
				t.Errorf("got %+v and %q (%v), want %+v and %q", got, problems, err, test.want, test.problems)
			}
		})
	}
}

func TestABadNumberIsShownAgainAsItWasTyped(t *testing.T) {
	t.Parallel()
	const body = "--b\r\nContent-Disposition: form-data; name=\"count\"\r\n\r\nten\r\n--b--\r\n"
	c, reply := posting(t, "multipart/form-data; boundary=b", body)
	_, err := BindForm[orderForm](c)
	testenv.Must(t, RenderFormError(c, err, func(form views.Form) templ.Component {
		return views.Field(views.Page{Locale: views.English}, form, views.Input{Name: "count", Like: "name"})
	}))
	page, refusal := reply.Body.String(), html.EscapeString(views.English.T("error.not_whole_number", "Value", "ten"))
	if reply.Code != http.StatusBadRequest || !strings.Contains(page, `value="ten"`) || !strings.Contains(page, `id="count-error">`+refusal) {
		t.Errorf("got %d: %s", reply.Code, page)
	}
}

func TestAStructThatCannotBeBoundIsTheServersFault(t *testing.T) {
	t.Parallel()
	c, _ := posting(t, echo.MIMEApplicationForm, "name=a")
	_, err := BindForm[struct {
		Name complex64 `form:"name"`
	}](c)
	if err == nil || statusOf(err) != http.StatusInternalServerError {
		t.Errorf("got %v", err)
	}
}
