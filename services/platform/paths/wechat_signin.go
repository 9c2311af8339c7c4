package paths

import "strconv"

// The addresses of signing in inside WeChat.
const (
	WeChatBack    = "/wechat/back"
	WeChatSignIn  = "/wechat/signin"
	WeChatLink    = "/wechat/link"
	WeChatStart   = "/wechat/link/start"
	WeChatDecline = "/wechat/link/decline"

	AdminWeChatSignIn = "/admin/signin/wechat"
	AdminLinkWeChat   = "/admin/account/wechat"
	AdminUnlinkWeChat = "/admin/account/wechat/remove"
)

// WeChatLinkFor is the offer to link a child to WeChat.
func WeChatLinkFor(childID int64) string {
	return WithQuery(WeChatLink, "child", strconv.FormatInt(childID, 10))
}
