"""Makes documents in the current folder with python-docx, openpyxl, XlsxWriter and reportlab."""

import datetime
import zipfile

import docx
import openpyxl
import xlsxwriter
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font
from openpyxl.utils.datetime import CALENDAR_MAC_1904
from openpyxl.worksheet.table import Table
from PIL import Image
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.pdfgen.canvas import Canvas


def invoices():
    pdf = Canvas("invoices.pdf")
    for number in (1, 2, 3):
        pdf.drawString(72, 30, f"Total due: {number}00.00")  # Drawn first, as footers often are.
        pdf.drawString(72, 780, f"Invoice {number}")
        pdf.bookmarkPage(f"p{number}")
        pdf.addOutlineEntry("An invoice", f"p{number}")
        for x, column in ((72, ("Bolts", "Nuts", "Washers")), (300, ("12", "30", "7"))):
            for row, text in enumerate(column):
                pdf.drawString(x, 700 - 16 * row, text)
        pdf.showPage()
    pdf.save()


def layouts():
    pdf = Canvas("layouts.pdf")
    for x, side in ((310, "right"), (50, "left")):
        for line in range(5):
            pdf.drawString(x, 700 - 14 * line, f"The {side} column goes on in line {line}")
    pdf.drawString(50, 760, "A headline that runs across both of the columns of this first page")
    pdf.showPage()
    pdf.drawInlineImage(Image.new("RGB", (60, 80), "red"), 0, 0, 595, 842)
    pdf.showPage()
    pdf.drawString(72, 700, "Name")
    pdf.drawString(72.3, 700, "Name")
    pdf.acroForm.textfield(name="name", value="Ada Byron", x=150, y=690)
    pdf.rotate(90)
    pdf.drawString(300, -40, "Up the margin")
    pdf.showPage()
    pdf.save()


def locked():
    for name, password in (("locked.pdf", "secret"), ("no-printing.pdf", "")):
        pdf = Canvas(name, encrypt=StandardEncryption(password, "owner", canPrint=0))
        pdf.drawString(72, 700, "Confidential")
        pdf.save()


def contract():
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "Acme draft"
    word.sections[0].footer.paragraphs[0].text = "Private"
    word.add_heading("Contract", 1)
    text = word.add_paragraph("Pay ")
    text.add_run("within thir").bold = True
    text.add_run("ty days").italic = True
    text.add_run(" of delivery.")
    word.add_heading("Terms", 2)
    for item in ("First", "Second"):
        word.add_paragraph(item, style="List Number")
    table = word.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Goods"
    table.cell(0, 2).text = "Price"
    for column, value in enumerate(("Bolts", "a|b", "12")):
        table.cell(1, column).text = value
    word.save("contract.docx")


def formats():
    day = datetime.datetime(2024, 3, 9, 14, 5)
    values = [
        (day, "dd.mm.yyyy"), (day, "d mmm yy"), (day, "mm/dd/yyyy h:mm AM/PM"), (day, "yyyy-mm-dd"),
        (day, "[$-407]d mmmm yyyy"), (day, "dddd, mmmm d"), (day, 'yyyy"年"m"月"d"日"'),
        (datetime.time(9, 30), "hh:mm:ss"), (datetime.timedelta(hours=30, minutes=5), "[h]:mm"),
        (1234.5, "#,##0.00"), (0.256, "0.0%"), (-1234.5, "#,##0.00;(#,##0.00)"), (42, "00000"),
        (1234.5, '#,##0.00\\ "€"'), (1234.5, "[$€-407]#,##0.00"), (1234.5, '"$"#,##0'),
        (1234.5, '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)'),
        (-5, "0.0;[Red]-0.0"), (12345.678, "0.00E+00"), (1.5, "# ?/?"), (2500000, '0.0,,"M"'),
        (2.675, "0.00"), (0.1 + 0.2, "General"), (123456789012, "General"), (7, '0 "kg"'),
        (5551234567, "(000) 000-0000"), (0, '0;-0;"none"'), ("007", "@"), (True, "General"),
    ]
    for name in ("formats.xlsx", "formats-1904.xlsx"):
        book = openpyxl.Workbook()
        if "1904" in name:
            book.epoch = CALENDAR_MAC_1904
        sheet = book.active
        sheet["A1"] = "Quarterly report"
        sheet.merge_cells("A1:B1")
        for row, (value, code) in enumerate(values, start=4):
            sheet.cell(row, 2, value).number_format = code
        book.save(name)


def sales():
    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Q1 sales"
    for row in (("Item", "Amount"), ("Bolts", 10), ("Nuts", 32), ("Sum", "=B2+B3")):
        sheet.append(row)
    sheet["B2"].font = Font(bold=True)
    sheet["B2"].number_format = "0.00"
    sheet.add_table(Table(displayName="Sales", ref="A1:B3"))
    chart = BarChart()
    chart.add_data(Reference(sheet, min_col=2, min_row=1, max_row=3), titles_from_data=True)
    sheet.add_chart(chart, "D2")
    book.create_named_range("Total", sheet, "$B$4")
    summary = book.create_sheet("Summary")
    summary.append(["=Total*2", "=SUM(Sales[Amount])", "=VLOOKUP(\"Nuts\",'Q1 sales'!A:B,2,FALSE)"])
    summary.append(["=1/0", "=CUBEVALUE(A1)", "=C2"])
    book.save("sales.xlsx")


def macros():
    with open("project.bin", "wb") as project:
        project.write(bytes(range(256)))
    with xlsxwriter.Workbook("macros.xlsm") as book:
        book.add_vba_project("project.bin")
        sheet = book.add_worksheet()
        sheet.write_row("A1", (2, 3, "=A1*B1"))
        sheet.write_array_formula("A2:B2", "{=A1:B1*10}")
        sheet.write_formula("A3", "=CUBEVALUE(B1)", None, 99)


def filled():
    """A formula that was filled down, as Excel saves it."""
    book = openpyxl.Workbook()
    for number in (1, 2, 3):
        book.active.append([number, "=FILL"])
    book.save("unfilled.xlsx")
    with zipfile.ZipFile("unfilled.xlsx") as old, zipfile.ZipFile("filled.xlsx", "w") as new:
        for name in old.namelist():
            part = old.read(name)
            part = part.replace(b"<f>FILL</f>", b'<f t="shared" ref="B1:B3" si="0">A1*$A$3</f>', 1)
            new.writestr(name, part.replace(b"<f>FILL</f>", b'<f t="shared" si="0"/>'))


for make in (invoices, layouts, locked, contract, formats, sales, macros, filled):
    make()
