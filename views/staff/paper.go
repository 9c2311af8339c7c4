package staff

// onPaper marks a page that prints only its document, such as the slips, without the page's heading and buttons.
func (p Page) onPaper() Page {
	p.paper = true
	return p
}
