package staff

import (
	"mime"
	"strconv"

	"daka/services/platform/problem"
	"daka/services/platform/sheet"
)

const xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// pageNumber reads ?page.
func (r Request) pageNumber() (int, error) {
	const lastPage = 1_000_000
	text := r.QueryParam("page")
	if text == "" {
		return 1, nil
	}
	number, err := strconv.Atoi(text)
	if err != nil || number < 1 || number > lastPage {
		return 0, problem.New(problem.NotFound, "no_page")
	}
	return number, nil
}

// optionalQueryID reads an id from the query, and returns 0 if there is none.
func (r Request) optionalQueryID(name string) (int64, error) {
	text := r.QueryParam(name)
	if text == "" {
		return 0, nil
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil || id < 1 {
		return 0, problem.New(problem.NotFound, "no_page")
	}
	return id, nil
}

// download sends a table as a file, in the format of ?format: csv, or xlsx.
func (r Request) download(name string, write func(sheet.Writer) error) error {
	return r.downloadForEditing(name, 0, write)
}

// downloadForEditing is download with a workbook's first textColumns formatted as text.
func (r Request) downloadForEditing(name string, textColumns int, write func(sheet.Writer) error) error {
	var out sheet.Writer
	header, format := r.Response().Header(), r.QueryParam("format")
	switch format {
	case "", "csv":
		format, out = "csv", sheet.NewCSV(r.Response())
		header.Set("Content-Type", "text/csv; charset=utf-8")
	case "xlsx":
		out = sheet.NewXLSX(r.Response(), textColumns)
		header.Set("Content-Type", xlsxType)
	default:
		return problem.New(problem.Invalid, "bad_choice", "Choices", "csv, xlsx")
	}
	fileName := r.campaign.Slug + "-" + name + "." + format
	header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": fileName}))
	if err := write(out); err != nil {
		out.Discard()
		return err
	}
	return out.Close()
}

// sendTemplate sends an empty workbook whose columns are formatted as text.
func (r Request) sendTemplate(name string, titles ...any) error {
	r.Response().Header().Set("Content-Type", xlsxType)
	r.Response().Header().Set("Content-Disposition", `attachment; filename="`+name+`-template.xlsx"`)
	out := sheet.NewXLSX(r.Response(), len(titles))
	out.Row(titles...)
	return out.Close()
}
