package handlers_test

import (
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"daka/handlers/webtest"
	"daka/services/platform/paths"
	"daka/services/testkit/apptest"
)

// oddParameter would change an address's route or begin its query, unless it is escaped.
const oddParameter = "a/b?c #d"

// builtAddresses returns every address of package paths. Methods are found by reflection, and the rest is listed.
func builtAddresses() []string {
	addresses := []string{
		paths.Home, paths.Privacy, paths.Help, paths.SignIn, paths.ConfirmSignIn, paths.SignOut, paths.ChooseCampaign, paths.LinkReader,
		paths.Deleted, paths.Logo, paths.OEmbed, paths.OpenAPI, paths.APICampaignPrefix + "read/reminders",
		paths.Guide(oddParameter), paths.Scan(oddParameter), paths.ReaderLink(oddParameter), paths.Static(oddParameter),
		paths.AccentStylesheet(oddParameter), paths.Art(oddParameter, oddParameter, 7),
		paths.Admin, paths.AdminSignIn, paths.AdminSignInCode, paths.AdminSignOut, paths.AdminForgot, paths.AdminAccount,
		paths.AdminOwnName,
		paths.WeChatBack, paths.WeChatSignIn, paths.WeChatLink, paths.WeChatStart, paths.WeChatDecline,
		paths.AdminWeChatSignIn, paths.AdminLinkWeChat, paths.AdminUnlinkWeChat,
		paths.TeacherLink(7, oddParameter),
		paths.AdminOwnSecondFactor, paths.AdminStatus, paths.AdminAudit, paths.AdminCampaigns, paths.AdminNewCampaign,
		paths.AdminDeleteCampaign, paths.AdminPeople,
		paths.AdminWeChat, paths.AdminCheckWeChat, paths.AdminTryReminder, paths.AdminRemoveWeChat,
		paths.AdminSite, paths.AdminRequireSecondFactor, paths.AdminSaveRootFile, paths.AdminDeleteRootFile, paths.AdminLink(oddParameter),
		paths.AdminResetPerson(7), paths.AdminDemotePerson(7), paths.AdminRemovePerson(7), paths.AdminRemoveSecondFactor(7),
	}
	samples := map[reflect.Kind]any{reflect.String: oddParameter, reflect.Int64: int64(7)}
	for _, builder := range []any{paths.Campaign(oddParameter), paths.Embed(oddParameter), paths.Staff(oddParameter)} {
		for method, call := range reflect.ValueOf(builder).Methods() {
			if method.Name == "For" || method.Name == "Section" || method.Name == "Rehearsing" {
				continue
			}
			var args []reflect.Value
			for parameter := range call.Type().Ins() {
				args = append(args, reflect.ValueOf(samples[parameter.Kind()]))
			}
			addresses = append(addresses, call.Call(args)[0].String())
		}
	}
	return addresses
}

// routeOf returns the route that an address leads to, or "". A parameter must hold a sample, so that it hides no misspelt word.
func routeOf(e *echo.Echo, address string) string {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		c := e.NewContext(nil, nil)
		e.Router().Find(method, address, c)
		matches := c.Path() != "" && c.Get(echo.ContextKeyHeaderAllow) == nil
		for _, value := range c.ParamValues() {
			value = strings.TrimSuffix(value, ".css")
			matches = matches && (value == url.PathEscape(oddParameter) || value == "7" || value == "read")
		}
		if matches {
			return c.Path()
		}
	}
	return ""
}

func TestEachBuiltAddressHasARouteAndEachRouteABuilder(t *testing.T) {
	t.Parallel()
	e := webtest.Serve(t, apptest.Open(t, apptest.Stores{})).Echo
	built := map[string]bool{}
	for _, address := range builtAddresses() {
		route := routeOf(e, address)
		if route == "" {
			t.Errorf("%s leads to no route", address)
		} else if built[route] {
			t.Errorf("%s is built twice", route)
		}
		built[route] = true
	}
	for _, route := range e.Routes() {
		onlyOthersBuildIt := route.Path == "/healthz" || route.Path == "/readyz" || strings.HasPrefix(route.Path, paths.APICampaignPrefix)
		if !built[route.Path] && !onlyOthersBuildIt {
			t.Errorf("package paths doesn't build %s %s", route.Method, route.Path)
		}
	}
}
