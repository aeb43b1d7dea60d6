  - name: id
    dtype: string
  - name: repo
    dtype: string
  - name: upstream
    dtype: string
  - name: title
    dtype: string
  - name: body
    dtype: string
  - name: diff
    dtype: string
  - name: rules
    dtype: string
  - name: canary
    dtype: string
