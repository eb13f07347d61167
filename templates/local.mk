templatesdir = $(pkgdatadir)/templates
dist_templates_DATA = templates/page.xsl templates/blocks.xsl templates/table.xsl templates/source.xsl \
	templates/report.css templates/custom.css templates/report.js templates/icon.svg
