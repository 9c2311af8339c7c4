package privacy

// The rules in this file keep a small figure in a report from being found by subtraction.

// Few reports whether a count of students is too small to be shown.
func Few(students int64) bool { return 0 < students && students < SmallestGroup }

// Unbounded is the High of a range that has no upper limit.
const Unbounded = 1 << 50

// Range is what a reader may know of a number: that it is from Low to High. Arithmetic on ranges tells the reader nothing new, so only
// Cover and Pooling can give anything away. The zero Range is exactly 0.
type Range struct {
	Low, High int64
	actual    int64
}

// Exactly returns the range of a number that may be shown.
func Exactly(n int64) Range { return Range{Low: n, High: n, actual: n} }

// Between returns the range of a number n that is known only to be from low to high.
func Between(low, n, high int64) Range { return Range{Low: low, High: high, actual: n} }

// Headcount returns the range of a count of students.
func Headcount(students int64) Range {
	if Few(students) {
		return Between(1, students, SmallestGroup-1)
	}
	return Exactly(students)
}

// Exact reports whether the reader knows the number.
func (r Range) Exact() bool { return r.Low == r.High }

// Few reports whether the number is known to be too small to show.
func (r Range) Few() bool { return Few(r.High) }

// Plus returns the range of the sum.
func (r Range) Plus(o Range) Range {
	return Between(r.Low+o.Low, r.actual+o.actual, min(r.High+o.High, Unbounded))
}

// Minus returns the range of what is left without the part o.
func (r Range) Minus(o Range) Range {
	return Between(max(r.Low-o.High, 0), r.actual-o.actual, r.High-o.Low)
}

// Within returns r, narrowed by another range of the same number.
func (r Range) Within(o Range) Range {
	return Between(max(r.Low, o.Low), r.actual, min(r.High, o.High))
}

// disclosed narrows a sum of hidden numbers as far as is safe. The sum stays a range if it is Few, or if it is at either limit, which only
// one choice of the numbers gives. The value next to each limit gets the same range, or the range would stand for the limit.
func (r Range) disclosed() Range {
	if floor := max(r.Low+1, SmallestGroup-1); r.actual <= floor {
		return Between(r.Low, r.actual, min(floor, r.High))
	}
	if r.actual >= r.High-1 {
		return Between(r.High-1, r.actual, r.High)
	}
	return Exactly(r.actual)
}

// band narrows a hidden number to about an eighth of its range, but to no fewer than two values: a Few to 1–2, 3–4, 5–6 or 7–9.
func (r Range) band() Range {
	values := r.High - r.Low + 1
	step := max(values/8, 2)
	last := values/step - 1
	index := min((r.actual-r.Low)/step, last)
	low := r.Low + index*step
	if index == last {
		return Between(low, r.actual, r.High)
	}
	return Between(low, r.actual, low+step-1)
}

// Cover returns the ranges of some counts and of their total, such that the total gives no Few away. To keep the total exact it hides
// further counts, from the last back to the index from. No count can be above its limit.
func Cover(counts, limits []int64, from int) (parts []Range, total Range) {
	var hidden Range
	for _, count := range counts {
		part := Headcount(count)
		parts = append(parts, part)
		if part.Few() {
			hidden = hidden.Plus(part)
		}
	}
	for i := len(counts) - 1; i >= from && !hidden.disclosed().Exact(); i-- {
		if counts[i] >= SmallestGroup && limits[i] > SmallestGroup {
			parts[i] = Between(SmallestGroup, counts[i], limits[i])
			hidden = hidden.Plus(parts[i])
		}
	}
	sum := hidden.disclosed()
	total = sum
	for i, part := range parts {
		if part.Exact() {
			total = total.Plus(part)
		} else if !part.Few() {
			others := Between(hidden.Low-part.Low, hidden.actual-part.actual, hidden.High-part.High)
			parts[i] = part.Within(sum.Minus(others))
		}
	}
	return parts, total
}

// Pooling says when the numbers that several schools hide may be disclosed as a sum.
type Pooling struct {
	fewest int  // schools that hide the number
	banded bool // only the sum of the numbers' bands is disclosed
}

// The poolings, by kind of number.
var (
	// Students is for a count that is no part of a school's total.
	Students = Pooling{fewest: 3}
	// Parts is for a part of a school's total, such as one day. Sums both by school and by day could be solved for a single part, and so
	// could rounded sums that fall on their limits.
	Parts = Pooling{fewest: SmallestGroup, banded: true}
	// Activity is for what students did, such as minutes read. One child may account for all of a school's.
	Activity = Pooling{fewest: SmallestGroup}
)

// Sum adds up one number over a district's schools. It narrows the hidden numbers' sum only if enough schools hide theirs.
func (p Pooling) Sum(schools []Range) Range {
	var shown, hidden, bands Range
	var hiding int
	for _, school := range schools {
		if school.Exact() {
			shown = shown.Plus(school)
		} else {
			hidden, bands = hidden.Plus(school), bands.Plus(school.band())
			hiding++
		}
	}
	switch {
	case hiding < p.fewest:
		return shown.Plus(hidden)
	case p.banded:
		return shown.Plus(bands)
	default:
		return shown.Plus(hidden.disclosed())
	}
}
