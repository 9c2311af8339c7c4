package paths

// OEmbed describes the embeddable page that its "url" parameter names.
const OEmbed = "/oembed"

// Embeds builds the addresses that other sites put in a frame.
type Embeds struct{ root string }

// Embed returns the embeds of the campaign with a slug.
func Embed(slug string) Embeds { return Embeds{root: "/embed" + segment(slug)} }

func (e Embeds) at(rest string) string { return e.root + rest }

// Board is a board, by the name or alias of its period.
func (e Embeds) Board(kind, period string) string { return e.at(segment(kind) + segment(period)) }

// Goal is the city's goal.
func (e Embeds) Goal() string { return e.at("/goal") }

// Bulletin is the bulletin of a day or a week.
func (e Embeds) Bulletin(period string) string { return e.at("/bulletin" + segment(period)) }
