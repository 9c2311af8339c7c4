// Package staff holds the pages for administrators, coordinators and teachers.
package staff
