package xlsx

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"daka/services/platform/problem"
	"daka/services/platform/sheet/internal/grid"
	"daka/services/platform/sheet/internal/xmlscan"
)

const (
	maxUnzippedBytes = 1 << 30
	// maxParts leaves room for a photo of each child of a school. archive/zip holds 300 bytes for each.
	maxParts = 100_000
)

// archive is the zip file of a workbook's parts.
type archive struct {
	book     *grid.Book
	parts    map[string]*zip.File // by partKey
	names    []string
	unzipped uint64
}

// relation leads from one part to another.
type relation struct{ id, kind, target string }

func openArchive(book *grid.Book, data []byte) (*archive, error) {
	if bytes.Count(data, []byte("PK\x01\x02")) > maxParts {
		return nil, grid.TooMuch()
	}
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to disk
		return nil, grid.Damaged(err)
	}
	a := &archive{book: book, parts: map[string]*zip.File{}}
	for _, file := range reader.File {
		a.parts[partKey(file.Name)], a.names = file, append(a.names, file.Name)
	}
	return a, nil
}

// partKey is the same for all the ways in which programs spell a part's name.
func partKey(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return path.Join("/", strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

// plan counts parts that will be read, each as often as it is named.
// Their stated sizes will do, since archive/zip refuses a part that is larger.
func (a *archive) plan(keys ...string) {
	for _, key := range keys {
		if file := a.parts[key]; file != nil {
			a.unzipped += min(file.UncompressedSize64, maxUnzippedBytes+1)
		}
	}
	if a.unzipped > maxUnzippedBytes {
		a.book.Fail(problem.New(problem.TooLarge, "workbook_too_large", "Max", maxUnzippedBytes>>20))
	}
}

// read gives a planned part to a function that starts at its root.
func (a *archive) read(key string, readRoot func(*xmlscan.Scanner)) {
	if a.book.Err() != nil {
		return
	}
	if a.parts[key] == nil {
		a.book.Fail(grid.Damaged(fmt.Errorf("the part %.100q is missing", key)))
		return
	}
	file, err := a.parts[key].Open()
	if err != nil {
		a.book.Fail(grid.Damaged(err))
		return
	}
	defer file.Close()
	a.book.ReadXML(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), readRoot)
}

// relationsOf returns where a part leads. The package itself is "/".
func (a *archive) relationsOf(key string) (relations []relation) {
	folder, name := path.Split(key)
	list := folder + "_rels/" + name + ".rels"
	if a.parts[list] == nil {
		return nil
	}
	a.plan(list)
	a.read(list, func(xml *xmlscan.Scanner) {
		for element := range xml.Children() {
			id, kind, target := string(element.Attr("Id")), string(element.Attr("Type")), string(element.Attr("Target"))
			if !strings.HasPrefix(target, "/") && !strings.HasPrefix(target, `\`) {
				target = folder + target
			}
			// A relation is held several times over: as it was read, in this list, and by its id.
			if a.book.Reserve(1024 + 4*(len(id)+len(kind)+len(target))) {
				relations = append(relations, relation{id: id, kind: strings.ToLower(path.Base(kind)), target: partKey(target)})
			}
		}
	})
	return relations
}

func targetOf(relations []relation, kind string) string {
	for _, r := range relations {
		if r.kind == kind {
			return r.target
		}
	}
	return ""
}

// mainPart also finds a workbook that a careless program left in the usual place without a relation.
func (a *archive) mainPart() string {
	return cmp.Or(targetOf(a.relationsOf("/"), "officedocument"), "/xl/workbook.xml")
}
