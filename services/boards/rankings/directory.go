package rankings

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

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
	small     map[area]bool      // the districts, and their shares of divisions, that go unnamed in public
	rule      privacy.Rule
	// partial marks final results from before classes were ranked, which upgradeResults has yet to complete.
	partial bool
	// grouping is a hash that is equal for two directories that put every class in the same part.
	grouping uint64

	schoolByID  map[int64]*model.SchoolSize
	classesOf   map[int64][]model.ClassSize // by school
	classes     map[int64]classInfo         // by class
	districtIDs map[string]int64            // a district's ID is that of its first school
	closed      map[int64]int64             // the school that each closed one was merged into
	successors  map[model.GroupName]string  // what each renamed district or division became
	enrolled    map[area]model.Intake
	shares      map[share]roll
	vacant      map[int64]model.Intake // the places that a lock keeps, by school, and under 0 in the whole city
}

// campaignStamp changes whenever staff edit a campaign's content or its roster.
type campaignStamp struct{ pages, roster int64 }

type directoryVersion struct {
	campaignStamp
	storedBefore, midnight int64
}

func directoryVersionOf(campaign *model.Campaign, shown scoring.Cutoff, shownAt time.Time) directoryVersion {
	return directoryVersion{
		campaignStamp: campaignStamp{pages: campaign.Revision, roster: campaign.RosterRevision},
		storedBefore:  shown.StoredBefore, midnight: lastMidnight(campaign, shownAt),
	}
}

// area is a district and a division. In a filter, a zero field matches all; for a class, it means that the class has none.
type area struct {
	district string
	division int
}

func (a area) holds(other area) bool {
	return (a.district == "" || a.district == other.district) && (a.division == 0 || a.division == other.division)
}

// part names the area's part of a table. Final results store these names, so the format must not change.
func (a area) part() string { return strconv.Itoa(a.division) + " " + a.district }

// classInfo is what the directory knows of one class for ranking.
type classInfo struct {
	area
	part string
	roll
	atMidnight roll // as ended sums count it
}

func (r *Reader) directory(ctx context.Context, campaign *model.Campaign, shown scoring.Cutoff, shownAt time.Time) (*directory, error) {
	version := directoryVersionOf(campaign, shown, shownAt)
	if last, found := r.directories.Last(campaign.ID); found && (last.version == version || !r.catalog.Current(ctx, r.timeout)) {
		return last, nil // don't wait for a database that is known to be down
	}
	return r.directories.AtOrBefore(ctx, campaign.ID, version, func(ctx context.Context) (*directory, error) {
		return loadDirectory(ctx, r.db.Queries, campaign, version)
	})
}

// loadDirectory counts only the students enrolled by the cut-off, so that newcomers don't move a board that is held back.
func loadDirectory(ctx context.Context, q store.Queries, campaign *model.Campaign, version directoryVersion) (*directory, error) {
	d := &directory{version: version, divisions: campaign.Divisions}
	var classes []model.ClassSize
	var err error
	if campaign.Final() {
		if classes, err = q.ResultClasses(ctx, campaign.ResultsID); err != nil {
			return nil, fmt.Errorf("loading the classes of the final results: %w", err)
		}
		d.partial = classes == nil
	}
	if classes == nil {
		if classes, err = q.ClassSizes(ctx, campaign.ID, version.storedBefore, version.midnight); err != nil {
			return nil, fmt.Errorf("loading class sizes: %w", err)
		}
	}
	if d.schools, err = q.SchoolsWithoutRosterSizes(ctx, campaign.ID); err != nil {
		return nil, fmt.Errorf("loading schools: %w", err)
	}
	if d.closed, err = q.ClosedSchools(ctx, campaign.ID); err != nil {
		return nil, fmt.Errorf("loading closed schools: %w", err)
	}
	if d.successors, err = q.FormerGroups(ctx, campaign.ID); err != nil {
		return nil, fmt.Errorf("loading former districts and divisions: %w", err)
	}
	d.index(classes)
	if campaign.Purged() && len(classes) == 0 {
		classes = classesOfOldResults(d.schools)
	}
	d.rule = privacy.New(campaign, classes)
	d.small = d.smallDistricts()
	return d, nil
}

// smallDistricts finds the districts that are too small to be named, in all (division 0) or in one division.
func (d *directory) smallDistricts() map[area]bool {
	schools := map[string][]int64{}
	for _, school := range d.schools {
		schools[school.District] = append(schools[school.District], school.SchoolID)
	}
	small := map[area]bool{}
	for _, district := range d.districts {
		for division := range len(d.divisions) + 1 {
			small[area{district: district, division: division}] = !d.rule.NamesDistrict(schools[district], division)
		}
	}
	return small
}

// namedDistricts lists the districts that have public boards for a division, or with 0 for all divisions.
func (d *directory) namedDistricts(division int) []string {
	return slices.DeleteFunc(slices.Clone(d.districts), func(name string) bool { return d.small[area{district: name, division: division}] })
}

// index fills in the directory's maps and enrolments from its schools and the given classes.
func (d *directory) index(classes []model.ClassSize) {
	d.schoolByID = make(map[int64]*model.SchoolSize, len(d.schools))
	d.districtIDs = map[string]int64{}
	for i, school := range slices.Backward(d.schools) {
		d.schoolByID[school.SchoolID] = &d.schools[i]
		if school.District != "" {
			d.districtIDs[school.District] = school.SchoolID
		}
	}
	d.districts = slices.Sorted(maps.Keys(d.districtIDs))
	d.classesOf = map[int64][]model.ClassSize{}
	d.classes = make(map[int64]classInfo, len(classes))
	d.enrolled = map[area]model.Intake{}
	grouping := fnv.New64a()
	for _, class := range classes {
		school := d.schoolByID[class.SchoolID]
		if school == nil {
			continue // the school was merged away between the two queries; a new revision will reload the directory
		}
		in := area{district: school.District, division: d.divisions.Of(class.Grade)}
		info := classInfo{area: in, part: in.part(), roll: rollOf(class)}
		if info.atMidnight = info.roll; !slices.Equal(class.Late, class.LateAtMidnight) {
			info.atMidnight = rollOf(class.AtMidnight())
		}
		d.classes[class.ID] = info
		d.classesOf[class.SchoolID] = append(d.classesOf[class.SchoolID], class)
		school.Roster += class.Enrolled
		d.enrolled[in] = append(d.enrolled[in], d.classes[class.ID].students...)
		_, _ = grouping.Write(append(boardstore.Pack(nil, class.ID), d.classes[class.ID].part...)) // a hash never fails to write
	}
	d.grouping = grouping.Sum64()
	for in, steps := range d.enrolled {
		d.enrolled[in] = model.IntakeOf(steps...)
	}
	d.indexShares()
	d.indexVacancies()
}

func (d *directory) indexVacancies() {
	d.vacant = map[int64]model.Intake{}
	for _, school := range d.schools {
		if school.Locked == 0 {
			continue
		}
		for _, vacant := range school.Vacancies(d.classesOf[school.SchoolID], d.divisions) {
			d.vacant[school.SchoolID], d.vacant[0] = d.vacant[school.SchoolID].Plus(vacant), d.vacant[0].Plus(vacant)
		}
	}
}

// classInfoOf looks a class up. A class that no longer exists gets its school's district and no division.
func (d *directory) classInfoOf(group boardstore.Group) classInfo {
	found, known := d.classes[group.Class]
	if !known {
		if school := d.schoolByID[group.School]; school != nil {
			found.district = school.District
		}
		found.part = found.area.part()
	}
	return found
}

// areaOfPart parses a part's name, following a district that has been renamed since.
func (d *directory) areaOfPart(part string) area {
	number, district, _ := strings.Cut(part, " ")
	division, _ := strconv.Atoi(number) // area.part wrote it
	return area{district: d.follow(model.ByDistrict, district, d.districts), division: division}
}

func (d *directory) areaOf(query Query) area {
	return area{district: query.District, division: d.divisions.Named(query.Division)}
}

// follow follows renames from name until it reaches one of the present names. It returns "" if it reaches none.
func (d *directory) follow(by model.Grouping, name string, present []string) string {
	for range len(d.successors) + 1 { // bounded, since renames may form a cycle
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
	if err != nil {
		return model.SchoolSize{}, err
	}
	if !d.rule.NamesSchool(school.SchoolID) {
		return model.SchoolSize{}, problem.New(problem.NotFound, "no_school")
	}
	return school, nil
}

// resolve checks a query's filters, and replaces renamed or merged ones by their present values.
func (d *directory) resolve(asked Query) (Query, error) {
	asked = asked.Fitted()
	query := asked
	query.District = d.follow(model.ByDistrict, asked.District, d.districts)
	if query.District == "" && asked.District != "" {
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

// resolvePublic is like resolve, but treats a district that is too small to be named as one that doesn't exist.
func (d *directory) resolvePublic(asked Query) (Query, error) {
	query, err := d.resolve(asked)
	if err == nil && d.small[d.areaOf(query)] {
		return asked, problem.New(problem.NotFound, "no_district")
	}
	return query, err
}

func (r *Reader) directoryNow(ctx context.Context, campaign *model.Campaign) (*directory, error) {
	shown, shownAt := campaign.PublishedCutoff(r.now())
	return r.directory(ctx, campaign, shown, shownAt)
}

// Districts lists the districts that a campaign's schools are in.
func (r *Reader) Districts(ctx context.Context, campaign *model.Campaign) ([]string, error) {
	d, err := r.directoryNow(ctx, campaign)
	if err != nil {
		return nil, err
	}
	return d.districts, nil
}

// PublicDistricts lists the districts that have public boards.
func (r *Reader) PublicDistricts(ctx context.Context, campaign *model.Campaign) ([]string, error) {
	d, err := r.directoryNow(ctx, campaign)
	if err != nil {
		return nil, err
	}
	return d.namedDistricts(0), nil
}

// Resolve checks that a query names a public board, and returns it with the present names of its filters.
func (r *Reader) Resolve(ctx context.Context, campaign *model.Campaign, query Query) (Query, error) {
	if err := query.Kind.Hidden(campaign); err != nil {
		return query, err
	}
	return r.ResolveFilters(ctx, campaign, query)
}

// ResolveFilters is Resolve for the filters alone, whoever may see the query's kind.
func (r *Reader) ResolveFilters(ctx context.Context, campaign *model.Campaign, query Query) (Query, error) {
	if query == (Query{Kind: query.Kind, Period: query.Period}) {
		return query, nil // it has no filters
	}
	d, err := r.directoryNow(ctx, campaign)
	if err != nil {
		return query, err
	}
	return d.resolvePublic(query)
}
