package rankings

import (
	"cmp"
	"context"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"

	"daka/services/domain/model"
	"daka/services/domain/privacy"
	"daka/services/domain/scoring"
	"daka/services/platform/problem"
	"daka/services/storage/boardstore"
	"daka/services/storage/store"
)

// directory holds a campaign's classes, schools and districts, which change far more rarely than its scores.
type directory struct {
	version   directoryVersion
	divisions model.Divisions
	schools   []model.SchoolSize // by id
	districts []string           // sorted
	students  int64
	rule      privacy.Rule
	// partial says that these are final results from before classes were ranked, which have yet to be completed.
	partial bool
	// grouping is equal for two directories that put every class in the same part.
	grouping uint64

	schoolByID  map[int64]*model.SchoolSize
	classesOf   map[int64][]model.ClassSize // by school
	seats       map[int64]seat              // by class
	districtIDs map[string]int64            // a district goes by the id of its first school
	closed      map[int64]int64             // the school that each closed one was merged into
	successors  map[model.GroupName]string
	enrolled    map[area]int64
}

// campaignStamp changes whenever staff change what SQL holds of a campaign: what its pages say, or its roster.
type campaignStamp struct{ pages, roster int64 }

type directoryVersion struct {
	campaignStamp
	addedBefore, joinedSince int64
}

func directoryVersionOf(campaign *model.Campaign, shown scoring.Cutoff) directoryVersion {
	return directoryVersion{
		campaignStamp: campaignStamp{pages: campaign.Revision, roster: campaign.RosterRevision},
		addedBefore:   shown.StoredBefore, joinedSince: (shown.LastEnded + 1).Start(campaign.Zone).UnixMilli(),
	}
}

// area is one district and division, where the zero of either stands for all of them, or for none.
type area struct {
	district string
	division int
}

func (a area) holds(other area) bool {
	return (a.district == "" || a.district == other.district) && (a.division == 0 || a.division == other.division)
}

// part names the area's part of a table. Final results keep such names.
func (a area) part() string { return strconv.Itoa(a.division) + " " + a.district }

type seat struct {
	area
	part   string
	joined int64 // students who came by link since the last day ended
}

func (r *Reader) directory(ctx context.Context, campaign *model.Campaign, shown scoring.Cutoff) (*directory, error) {
	version := directoryVersionOf(campaign, shown)
	if last, found := r.directories.Last(campaign.ID); found && (last.version == version || !r.catalog.Current(ctx, r.timeout)) {
		return last, nil // nobody waits for a database that is known to be away
	}
	return r.directories.AtOrBefore(ctx, campaign.ID, version, func(ctx context.Context) (*directory, error) {
		return loadDirectory(ctx, r.db.Queries, campaign, shown)
	})
}

// loadDirectory counts only the students who were there by the cut-off, so that newcomers move no board that is held back.
func loadDirectory(ctx context.Context, q store.Queries, campaign *model.Campaign, shown scoring.Cutoff) (d *directory, err error) {
	d = &directory{version: directoryVersionOf(campaign, shown), divisions: campaign.Divisions}
	var classes []model.ClassSize
	if campaign.Final() {
		classes, err = q.ResultClasses(ctx, campaign.ResultsID)
		d.partial = classes == nil
	}
	if err == nil && classes == nil {
		classes, err = q.ClassSizes(ctx, campaign.ID, d.version.addedBefore, d.version.joinedSince)
	}
	if err == nil {
		d.schools, err = q.UncountedSchools(ctx, campaign.ID)
	}
	if err == nil {
		d.closed, err = q.ClosedSchools(ctx, campaign.ID)
	}
	if err == nil {
		d.successors, err = q.FormerGroups(ctx, campaign.ID)
	}
	d.index(classes)
	if campaign.Purged() && len(classes) == 0 { // the results are older than classes, and only the locked enrolments are left
		for _, school := range d.schools {
			classes = append(classes, model.ClassSize{SchoolID: school.SchoolID, Enrolled: school.Locked})
		}
	}
	d.rule = privacy.New(campaign, classes)
	return d, err
}

func (d *directory) index(classes []model.ClassSize) {
	d.schoolByID, d.districtIDs = make(map[int64]*model.SchoolSize, len(d.schools)), map[string]int64{}
	for i, school := range slices.Backward(d.schools) {
		if d.schoolByID[school.SchoolID] = &d.schools[i]; school.District != "" {
			d.districtIDs[school.District] = school.SchoolID
		}
	}
	d.districts = slices.Sorted(maps.Keys(d.districtIDs))
	d.classesOf, d.seats, d.enrolled = map[int64][]model.ClassSize{}, make(map[int64]seat, len(classes)), map[area]int64{}
	grouping := fnv.New64a()
	for _, class := range classes {
		school := d.schoolByID[class.SchoolID]
		if school == nil {
			continue // it was merged away between the two queries, and a new revision is on its way
		}
		in := area{district: school.District, division: d.divisions.Of(class.Grade)}
		d.seats[class.ID] = seat{area: in, part: in.part(), joined: class.Joined}
		d.classesOf[class.SchoolID] = append(d.classesOf[class.SchoolID], class)
		school.Roster += class.Enrolled
		d.students += class.Enrolled
		d.enrolled[in] += class.Enrolled
		_, _ = grouping.Write(append(boardstore.Pack(nil, class.ID), d.seats[class.ID].part...)) // a hash takes everything
	}
	d.grouping = grouping.Sum64()
}

// seatOf knows no division of a class that has gone.
func (d *directory) seatOf(group boardstore.Group) seat {
	found, known := d.seats[group.Class]
	if !known {
		if school := d.schoolByID[group.School]; school != nil {
			found.district = school.District
		}
		found.part = found.area.part()
	}
	return found
}

// areaOfPart follows a district that was renamed after the part was named.
func (d *directory) areaOfPart(part string) area {
	number, district, _ := strings.Cut(part, " ")
	division, _ := strconv.Atoi(number) // area.part wrote it
	return area{district: d.follow(model.ByDistrict, district, d.districts), division: division}
}

func (d *directory) areaOf(query Query) area {
	return area{district: query.District, division: d.divisions.Named(query.Division)}
}

func (d *directory) enrolledIn(wanted area) (students int64) {
	for in, enrolled := range d.enrolled {
		if wanted.holds(in) {
			students += enrolled
		}
	}
	return students
}

// follow returns the one of the present names that a name leads to, or nothing.
func (d *directory) follow(by model.Grouping, name string, present []string) string {
	for range len(d.successors) + 1 { // former names may lead in a circle
		if name == "" || slices.Contains(present, name) {
			return name
		}
		name = d.successors[model.GroupName{By: by, Name: name}]
	}
	return ""
}

func (d *directory) school(id int64) (model.SchoolSize, error) {
	if school := d.schoolByID[cmp.Or(d.closed[id], id)]; school != nil {
		return *school, nil
	}
	return model.SchoolSize{}, problem.New(problem.NotFound, "no_school")
}

// publicSchool treats a school that is too small to be named as one that doesn't exist.
func (d *directory) publicSchool(id int64) (model.SchoolSize, error) {
	school, err := d.school(id)
	if err == nil && !d.rule.NamesSchool(school.SchoolID) {
		return model.SchoolSize{}, problem.New(problem.NotFound, "no_school")
	}
	return school, err
}

// resolve returns a query with the present names of its filters.
func (d *directory) resolve(asked Query) (Query, error) {
	asked = asked.Fitted()
	query := asked
	if query.District = d.follow(model.ByDistrict, asked.District, d.districts); query.District == "" && asked.District != "" {
		return asked, problem.New(problem.NotFound, "no_district")
	}
	if asked.Division != "" {
		if query.Division = d.follow(model.ByDivision, asked.Division, d.divisions.Names()); query.Division == "" {
			return asked, problem.New(problem.NotFound, "no_division")
		}
	}
	if asked.School == 0 {
		return query, nil
	}
	school, err := d.school(asked.School)
	if !asked.InSchool {
		school, err = d.publicSchool(asked.School)
	}
	query.School = school.SchoolID
	return query, err
}

func (r *Reader) directoryNow(ctx context.Context, campaign *model.Campaign) (*directory, error) {
	shown, _ := campaign.PublishedCutoff(r.now())
	return r.directory(ctx, campaign, shown)
}

// Districts lists the districts that a campaign's schools are in.
func (r *Reader) Districts(ctx context.Context, campaign *model.Campaign) ([]string, error) {
	d, err := r.directoryNow(ctx, campaign)
	if err != nil {
		return nil, err
	}
	return d.districts, nil
}

// Resolve checks that a query names a public board, and returns it with the present names of its filters.
func (r *Reader) Resolve(ctx context.Context, campaign *model.Campaign, query Query) (Query, error) {
	if err := query.Kind.Hidden(campaign); err != nil || query == (Query{Kind: query.Kind, Period: query.Period}) {
		return query, err
	}
	d, err := r.directoryNow(ctx, campaign)
	if err != nil {
		return query, err
	}
	return d.resolve(query)
}
