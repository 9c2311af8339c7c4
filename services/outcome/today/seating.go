package today

const seatsPerPage = 1024

// seating holds each student's school. A campaign's IDs come in long runs, so pages of them are several times quicker to fill and to
// read than a map with an entry for each student.
type seating map[int64]*[seatsPerPage]int64

func (s seating) add(schoolID int64, studentIDs []int64) {
	for _, id := range studentIDs {
		page := s[id/seatsPerPage]
		if page == nil {
			page = new([seatsPerPage]int64)
			s[id/seatsPerPage] = page
		}
		page[id%seatsPerPage] = schoolID
	}
}

// count adds the students to their schools' counts. One who came after the seating was read counts for school 0.
func (s seating) count(counts bySchool, studentIDs []int64) {
	for _, id := range studentIDs {
		if page := s[id/seatsPerPage]; page != nil {
			counts[page[id%seatsPerPage]]++
		} else {
			counts[0]++
		}
	}
}

func (s seating) size() int { return 1 + len(s)*seatsPerPage }
