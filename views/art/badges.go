// Package art draws the badges and the growing pictures as SVG. Nothing in them comes from a user.
package art

import (
	"daka/services/domain/badges"
	"daka/services/domain/model"
)

// motifs holds each motif's SVG strokes, drawn in the middle of a 64 by 64 square.
var motifs = map[string]string{
	"sprout":   "M32 47V31M32 35C24 35 19 30 19 23C27 23 32 27 32 35M32 31C32 23 37 18 45 19C45 26 41 31 32 31M24 47H40",
	"leaf":     "M21 43C17 28 28 19 45 19C45 36 36 46 21 43M18 46L38 26M27 37V30M31 33H38",
	"bamboo":   "M26 17V47M22 26H30M22 38H30M30 26C35 20 40 19 45 21C42 25 37 27 30 26M30 38C36 35 42 36 46 40C40 42 36 41 30 38",
	"blossom":  "M27 26A6 6 0 1 1 37 26A6 6 0 1 1 40 35A6 6 0 1 1 32 41A6 6 0 1 1 24 35A6 6 0 1 1 27 26M32 31a1.5 1.5 0 1 0 .1 0",
	"pine":     "M32 14L24 25H28L21 34H26L19 43H45L38 34H43L36 25H40ZM32 43V50",
	"mountain": "M16 42L27 20L34 32L39 25L48 42ZM23 28L27 31L30 27",
	"sun":      "M32 24a8 8 0 1 0 .1 0M32 14v5M32 45v5M14 32h5M45 32h5M19 19l4 4M41 41l4 4M45 19l-4 4M19 45l4-4",
	"star":     "M32 15L37 26L48 27L40 35L42 46L32 40L22 46L24 35L16 27L27 26Z",
	"flame": "M32 15C34 24 43 27 43 37A11 11 0 0 1 21 37C21 32 24 29 26 26C27 29 28 30 30 30" +
		"C31 25 30 20 32 15ZM32 43Q28 40 32 37Q36 40 32 43",
	"kite":    "M35 14L48 22L40 38L24 27ZM35 14L40 38M24 27L48 22M40 38C38 48 30 40 27 45S19 48 16 45",
	"lantern": "M26 21H38C49 25 49 37 38 41H26C15 37 15 25 26 21ZM29 21Q24 31 29 41M35 21Q40 31 35 41M32 14V21M32 41V50",
	"boat":    "M16 40H48L42 48H22ZM32 40V15L46 34H32M27 22L18 34H27Z",
	"moon":    "M33 16A16 16 0 1 0 47 38A14 14 0 0 1 33 16ZM44 20v7M40.5 23.5h7",
	"key":     "M26 19a7 7 0 1 0 .1 0M31 31L43 43M37 37L42 32M42 42L46 38",
	"bulb":    "M27 41C27 36 21 34 21 27A11 11 0 0 1 43 27C43 34 37 36 37 41ZM28 47H36M32 41V31",
	"crown":   "M20 42L17 25L26 32L32 19L38 32L47 25L44 42Z",
	"book":    "M32 24C27 20 22 20 16 21V42C22 41 27 41 32 45C37 41 42 41 48 42V21C42 20 37 20 32 24V45",
	"fish":    "M14 32C21 21 33 21 41 32C33 43 21 43 14 32ZM41 32L49 24V40ZM22 30v.5M28 26Q31 32 28 38",
	"pagoda": "M32 13V18M22 25Q29 23 32 18Q35 23 42 25ZM19 35Q25 33 27 25M45 35Q39 33 37 25" +
		"M19 35H45M17 45Q23 43 25 35M47 45Q41 43 39 35M17 45H47",
	"swallow": "M48 22L42 22C39 19 35 21 34 25C29 20 23 19 17 21C22 24 25 27 28 32L17 40" +
		"L27 39L24 47L33 37Q38 41 40 47Q43 38 40 30Q44 27 44 25Z",
}

// frames holds a badge's outline for each measure.
var frames = map[string]string{
	badges.Days:    "M32 2a30 30 0 1 0 .1 0Z",
	badges.Run:     "M11 4H53Q60 4 60 11V53Q60 60 53 60H11Q4 60 4 53V11Q4 4 11 4Z",
	badges.Right:   "M32 1L60 16V48L32 63L4 48V16Z",
	badges.Minutes: "M19 3H45L61 19V45L45 61H19L3 45V19Z",
	badges.Returns: "M14 14C18-2 46-2 50 14C66 18 66 46 50 50C46 66 18 66 14 50C-2 46-2 18 14 14Z",
}

// BadgeIcon returns a badge's shapes for a square of 64, in the current colour. Until it is earned, it is only an outline.
func BadgeIcon(badge model.Badge, earned bool) string {
	const strokes = ` fill="none" stroke-linecap="round" stroke-linejoin="round"`
	frame, motif := frames[badge.Measure], motifs[badge.Motif]
	if !earned {
		return `<g stroke="currentColor"` + strokes + `><path stroke-dasharray="3 3" d="` + frame + `"/>` +
			`<path stroke-width="2" d="` + motif + `"/></g>`
	}
	return `<path fill="currentColor" d="` + frame + `"/><g stroke="#fff"` + strokes + `>` +
		`<path transform="matrix(.87 0 0 .87 4.16 4.16)" d="` + frame + `"/><path stroke-width="2.6" d="` + motif + `"/></g>`
}
