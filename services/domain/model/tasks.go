package model

import "daka/services/platform/civil"

// Task is what staff have set for one day, for one division or for everyone else.
type Task struct {
	Day        civil.Day
	Text, Link string // each line of the text is a paragraph
	Questions  []Question
	Credits    int64 // for each right answer
	Attempts   int
	Division   string // its name, which the campaign may no longer have; empty for everyone else
	Key        int    // by which answer sheets refer to it: unique in its day, and never changed
	Draw       int    // how many questions an attempt draws and shuffles; 0 for all of them, as they are
	Picture    string
}

// Question is one multiple-choice question.
type Question struct {
	Prompt  string   `json:"prompt"`
	Options []string `json:"options"`
	Right   string   `json:"right"` // the letters of the options that must be chosen, from A and in order

	// ID outlasts corrections. It is empty in a question that was stored before answers were.
	ID          string `json:"id,omitempty"`
	Truth       bool   `json:"truth,omitempty"` // its options are true and false
	Fixed       string `json:"fixed,omitempty"` // the letters of the options that are never shuffled
	Explanation string `json:"explanation,omitempty"`
	Struck      bool   `json:"struck,omitempty"` // it is no longer asked, and counts as right
}

// TaskOutline says where a stored task is, without its content.
type TaskOutline struct {
	Day      civil.Day
	Division string
	Revision int64 // differs after each write of the task
}
